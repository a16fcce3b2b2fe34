/** Control characters other than newline and tab, and the bidirectional overrides that can disguise a line. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot drive a terminal. Such characters become `\uXXXX`, which leaves JSON meaning the same. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function progressText({ message, done, total }: { message: string; done?: number; total?: number }): string {
  return done === undefined ? message : `${message} ${done}${total === undefined ? "" : `/${total}`}`;
}
