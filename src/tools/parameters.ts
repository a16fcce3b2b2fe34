// Parameters that several tools share.

export const PATH = { type: "string", minLength: 1 } as const;

export const SEMANTIC = {
  type: "string",
  enum: ["off", "if-ready", "wait"],
  description: "wait: have the language server confirm, even if cold",
} as const;

export const CONTEXT = { type: "integer", minimum: 0, description: "Extra lines on each side" } as const;
export const MAX_LINES = { type: "integer", minimum: 1 } as const;

export const PATHS = { type: "array", items: PATH, description: "Files or folders" } as const;
