/**
 * Those down to `nested` are fitted to bug reports with known fixes (docs/accuracy.md). The rest are set by judgement.
 */
const WEIGHTS = {
  /** BM25 of the unit's words. */
  text: 3.2,
  titleText: 1.4,
  /** Bigrams that its code shares with the question. */
  phrases: 1.2,
  named: 0.5,
  nameWords: 1.6,
  nameInTitle: 1,
  /** Its name is a verb and a type that the question names, as `visit_Call` is. */
  handlesNamed: 2.4,
  ownerNamed: 0.3,
  ownerWords: 1.9,
  pathWords: 2.7,
  pathNamed: 0.9,
  fileNamed: 0.7,
  /** Its file defines something that the title names. */
  besideTitled: 0.8,
  frame: 1.4,
  /** One of the best matches calls it. */
  nearBest: 1.5,
  /** Many definitions share its name, as overridden methods do. */
  overridden: 0.8,
  branches: 1.5,
  nested: -2.5,
  test: -8,
  sample: -2.5,
  vendored: -2.5,
  users: 0.1,
  churn: 0.3,
  soleFrame: 6,
  notCode: -0.7,
  wholeName: 12,
  queryInName: 3,
};

export type Signals = Record<keyof typeof WEIGHTS, number>;

const WEIGHTED = Object.entries(WEIGHTS) as [keyof Signals, number][];

export const scoreOf = (signals: Signals): number =>
  WEIGHTED.reduce((sum, [name, weight]) => sum + weight * signals[name], 0);

/** Maps 0 to 0 and `most` to 1, logarithmically. */
export const logScale = (amount: number, most: number) => Math.min(1, Math.log1p(amount) / Math.log1p(most));
