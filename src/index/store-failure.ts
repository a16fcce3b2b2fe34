/** The store is unusable. If it is `damaged`, recreating it in the same place may help. */
export class StoreFailure extends Error {
  constructor(
    message: string,
    readonly damaged: boolean,
  ) {
    super(message);
  }
}
