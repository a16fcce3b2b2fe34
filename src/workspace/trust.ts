/** A path as one word of the system's shell. Both of Windows' shells take double quotes, which no name there can hold. */
export function shellWord(text: string, platform = process.platform): string {
  if (platform === "win32") return /^[\w:\\./-]+$/.test(text) ? text : `"${text}"`;
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** How to lift a limit that distrust sets. It names the user, since the choice is not an agent's to make. */
export const howToTrust = (root: string): string =>
  `the user can add the project to the "trust" setting with \`sightline trust ${shellWord(root)}\``;
