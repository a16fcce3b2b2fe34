/** Raise it with any change to the tables, or to what the workers put in them. */
export const FORMAT = 7;

/** A unit's id is its file's id times this, plus its position in the file. */
export const UNITS_A_FILE = 2 ** 22;

export const unitId = (file: number, position: number): number => file * UNITS_A_FILE + position;
export const fileIdOf = (unit: number): number => Math.floor(unit / UNITS_A_FILE);
