import type { FlowFacts, PlaceId } from "../../syntax/flow-facts.js";

const NONE = -1;

/** Maps a place to the rows of a fact table that read it. Uses linked lists, as most places have at most one row. */
class RowsByPlace {
  private readonly first: Int32Array;
  private readonly next: Int32Array;

  constructor(places: number, rows: number, placeOf: (row: number) => PlaceId | undefined) {
    this.first = new Int32Array(places).fill(NONE);
    this.next = new Int32Array(rows);
    for (let row = rows - 1; row >= 0; row--) {
      const place = placeOf(row);
      if (place === undefined) continue;
      this.next[row] = this.first[place] ?? NONE;
      this.first[place] = row;
    }
  }

  has(place: PlaceId): boolean {
    return this.first[place] !== NONE;
  }

  forEach(place: PlaceId, visit: (row: number) => void): void {
    for (let row = this.first[place] ?? NONE; row !== NONE; row = this.next[row] ?? NONE) visit(row);
  }
}

/** For each place in a file, the fields, moves and calls that read it. */
export class Dependents {
  readonly fields: RowsByPlace;
  readonly moves: RowsByPlace;
  readonly calls: RowsByPlace;

  constructor({ places, moves, calls }: FlowFacts) {
    this.fields = new RowsByPlace(places.length, places.length, (row) => places[row]?.base);
    this.moves = new RowsByPlace(places.length, moves.length, (row) => moves[row]?.from);
    this.calls = new RowsByPlace(places.length, calls.length, (row) => calls[row]?.callee);
  }

  has(place: PlaceId): boolean {
    return this.fields.has(place) || this.moves.has(place) || this.calls.has(place);
  }
}
