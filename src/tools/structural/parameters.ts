export const TEXT = { type: "string", minLength: 1 } as const;
export const GLOBS = { type: "array", items: { type: "string" }, description: "!x excludes" } as const;
