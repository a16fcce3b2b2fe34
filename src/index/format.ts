/** Raise it with any change to the tables, or to what the workers put in them. */
export const FORMAT = 7;

/** A unit's id is its file's id times this, plus its position in the file. */
export const UNITS_PER_FILE = 2 ** 22;

export const unitId = (file: number, position: number): number => file * UNITS_PER_FILE + position;
export const fileIdOf = (unit: number): number => Math.floor(unit / UNITS_PER_FILE);
