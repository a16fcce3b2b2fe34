// Shorthands for JSON schemas that have a description.

export const text = (description: string) => ({ type: "string", description }) as const;
export const flag = (description: string) => ({ type: "boolean", description }) as const;
export const strings = (description: string) => ({ type: "array", items: { type: "string" }, description }) as const;
