// Parameters that several tools share.

export const TEXT = { type: "string", minLength: 1 } as const;
export const PATH = TEXT;
export const PATHS = { type: "array", items: PATH, description: "Files, folders or globs" } as const;
export const GLOBS = { type: "array", items: { type: "string" }, description: "!x excludes" } as const;

export const SEMANTIC = {
  type: "string",
  enum: ["off", "if-ready", "wait"],
  description: "wait: start a language server to confirm",
} as const;

export const CONTEXT = { type: "integer", minimum: 0, description: "Extra lines on each side" } as const;
export const MAX_LINES = { type: "integer", minimum: 1 } as const;

export const LIMIT = { type: "integer", minimum: 1, maximum: 5000 } as const;
export const OFFSET = { type: "integer", minimum: 0 } as const;
