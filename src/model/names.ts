// Names within one line of source, in any language.

const NAME_CHARACTER = /[\p{L}\p{M}\p{N}_]/u;
const NAME = /[\p{L}\p{M}\p{N}_$]+/gu;

/** The 1-based columns at which `name` occurs as a whole word. */
export function columnsOf(name: string, line: string): number[] {
  const columns: number[] = [];
  for (let at = line.indexOf(name); name && at !== -1; at = line.indexOf(name, at + name.length)) {
    if (!NAME_CHARACTER.test((line[at - 1] ?? "") + (line[at + name.length] ?? ""))) columns.push(at + 1);
  }
  return columns;
}

/** The name that contains a column, or ends just before it. */
export function nameAt(line: string, column: number): { name: string; column: number } | undefined {
  const word = [...line.matchAll(NAME)].find(
    ({ index, 0: name }) => index < column && column - 1 <= index + name.length,
  );
  return word && { name: word[0], column: word.index + 1 };
}
