// The parts of a route's name.

export const ANY_METHOD = "ANY";
const METHODS =
  /\b(get|post|put|patch|delete|head|options|trace|connect|websocket)\b|(?<=Method)(Get|Post|Put|Patch|Delete)/gi;

/** The methods that a text names, such as `["GET", "POST"]`, `RequestMethod.PUT` or `http.MethodGet`. */
export function methodsIn(text = ""): string[] {
  return [...new Set(text.match(METHODS)?.map((method) => method.toUpperCase()))];
}

/** With one slash between the pieces. A slash that the last piece ends with stays, unless that is all of it. */
export function joinPaths(...pieces: string[]): string {
  const steps = pieces.flatMap((piece) => piece.split("/").filter(Boolean));
  const last = pieces.findLast(Boolean) ?? "";
  return `/${steps.join("/")}${last.length > 1 && last.endsWith("/") ? "/" : ""}`;
}
