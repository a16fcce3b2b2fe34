export const HOST_NAMES = ["claude", "codex", "cursor", "vscode", "opencode", "gemini", "kimi", "pi"] as const;

export type HostName = (typeof HOST_NAMES)[number];
