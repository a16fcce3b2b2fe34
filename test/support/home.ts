import path from "node:path";

/** The variables that lead every host's settings into one folder, on any system. */
export const homeEnvironment = (home) => ({
  HOME: home,
  USERPROFILE: home,
  APPDATA: path.join(home, "AppData"),
  XDG_CONFIG_HOME: "",
  CLAUDE_CONFIG_DIR: "",
  CODEX_HOME: "",
  GEMINI_CLI_HOME: "",
  KIMI_CODE_HOME: "",
  PI_CODING_AGENT_DIR: "",
});
