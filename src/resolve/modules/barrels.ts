// Which file behind a wide barrel of `export *` lines has a name. By text, so that the others need not be parsed.
import { append, remember } from "../../model/collections.js";

/** Behind fewer lines than this, reading every file costs little. */
const LEAST_LINES = 9;
const STAR = /\bexport\s+(?:type\s+)?\*\s*from\s*["']([^"'\n]+)["']/g;
const EXPORTED =
  /\bexport\s+(?:(?:declare|async|abstract|type(?=\s*[{*]))\s*)*(?:\*\s*as\s+(?<one>[\w$]+)|(?:const|let|var)?\s*(?<list>[{[][^;]*?[}\]])\s*(?:=|from|;|$)|(?:function[\s*]+|(?:const\s+enum|class|const|let|var|enum|type|interface|namespace)\s+)(?<name>[\p{L}\p{N}_$]+))/gmu;

export class Barrels {
  private readonly homes = new Map<string, Map<string, string[]>>();

  constructor(
    private readonly textOf: (file: string) => string,
    private readonly resolve: (from: string, specifier: string) => string[],
  ) {}

  /** None where the file is no wide barrel, or the name is not seen behind it. */
  exportersOf(barrel: string, name: string): string[] {
    const homes = remember(this.homes, barrel, () => this.homesBehind(barrel)).get(name) ?? [];
    return homes.includes(barrel) ? [] : homes;
  }

  private homesBehind(barrel: string): Map<string, string[]> {
    const homes = new Map<string, string[]>();
    if (starsIn(this.textOf(barrel)).length < LEAST_LINES) return homes;
    const files = new Set([barrel]);
    for (const file of files) {
      const text = this.textOf(file);
      for (const behind of starsIn(text).flatMap((specifier) => this.resolve(file, specifier))) files.add(behind);
      for (const name of namesIn(text)) append(homes, name, file);
    }
    return homes;
  }
}

const starsIn = (text: string) => [...text.matchAll(STAR)].map(([, specifier = ""]) => specifier);

function namesIn(text: string): Set<string> {
  const names = [...text.matchAll(EXPORTED)].flatMap(({ groups: { one, name, list = "" } = {} }) => {
    return one ?? name ?? list.match(/[\p{L}\p{N}_$]+(?=\s*[,}\]=])/gu) ?? [];
  });
  return new Set(names);
}
