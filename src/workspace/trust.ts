/** Quotes a path for the system's shell. On Windows, double quotes work in both shells and cannot occur in a path. */
export function shellWord(text: string, platform = process.platform): string {
  if (platform === "win32") return /^[\w:\\./-]+$/.test(text) ? text : `"${text}"`;
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Advice for a result that lack of trust has limited. It says "the user" because the agent must not decide this. */
export const howToTrust = (root: string): string =>
  `the user can add the project to the "trust" setting with \`sightline trust ${shellWord(root)}\``;
