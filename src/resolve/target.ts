/** A unit of an indexed file. */
export interface Target {
  path: string;
  position: number;
}

export const keyOfTarget = ({ path, position }: Target): string => `${position} ${path}`;

export const isSameTarget = (a: Target, b: Target): boolean => a.position === b.position && a.path === b.path;
