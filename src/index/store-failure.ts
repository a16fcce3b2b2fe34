/** The store cannot go on. A `damaged` one is worth making anew in the same place. */
export class StoreFailure extends Error {
  constructor(
    message: string,
    readonly damaged: boolean,
  ) {
    super(message);
  }
}
