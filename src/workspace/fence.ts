import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { itemAt } from "../model/collections.js";
import { SightlineError, systemCodeOf } from "../model/errors.js";
import { likelyMeant } from "../model/schema.js";
import { type DenyTest, denyTest } from "./deny.js";
import { isWithin } from "./within.js";

export interface Location {
  /** As results show it: relative to the first root with forward slashes, or absolute in another root. */
  path: string;
  /** With every link resolved. */
  absolute: string;
}

/** Decides which paths may be read or written: those that lie in a root once their links are resolved, unless denied. */
export class Fence {
  readonly root: string;

  /** @param roots Real paths. Relative paths start from the first. */
  constructor(
    readonly roots: readonly string[],
    private readonly isDenied: DenyTest = denyTest(),
  ) {
    this.root = itemAt(roots, 0);
  }

  contains(absolute: string): boolean {
    return this.roots.some((root) => isWithin(root, absolute));
  }

  /** Whether a path inside a root is a secret file, or is matched by the `deny` setting. */
  denies(absolute: string): boolean {
    const fromRoot = (root: string) => absolute.slice(root.length).replaceAll(path.sep, "/").replace(/^\//, "");
    return this.roots.some(
      (root) => absolute !== root && isWithin(root, absolute) && this.isDenied(fromRoot(root), root),
    );
  }

  /** `absolute` must have its links resolved. */
  allows(absolute: string): boolean {
    return this.contains(absolute) && !this.denies(absolute);
  }

  display(absolute: string): string {
    const shown = isWithin(this.root, absolute) ? path.relative(this.root, absolute) || "." : absolute;
    return shown.replaceAll(path.sep, "/");
  }

  /** Resolves the path of an existing file or folder, or throws. */
  locate(given: string): Location {
    const { absolute, missing } = this.follow(given);
    if (missing.length > 0) throw this.notFound(given, absolute, missing);
    return { path: this.display(absolute), absolute };
  }

  /** Like `locate`, but the file need not exist yet. */
  place(given: string): Location {
    const { absolute: existing, missing } = this.follow(given);
    const absolute = path.join(existing, ...missing);
    return { path: this.display(absolute), absolute };
  }

  /** Resolves as much of the path as exists. Roots are checked first, so no error reveals what exists outside them. */
  private follow(given: string): { absolute: string; missing: string[] } {
    if (given.includes("\0")) throw new SightlineError("bad-argument", "The path holds a NUL", "Remove it.");
    const missing: string[] = [];
    for (let at = path.resolve(this.root, given); ; at = path.dirname(at)) {
      const absolute = realPathOf(at, given);
      if (absolute !== undefined && this.contains(absolute)) {
        // A link is denied if either its own name or its target's is.
        if (![path.resolve(this.root, given), path.join(absolute, ...missing)].some((each) => this.denies(each))) {
          return { absolute, missing };
        }
        const fix = 'Only the user can allow it, with "!" and its name in the "deny" setting.';
        throw new SightlineError("denied", `${given} is denied, since it may hold secrets`, fix);
      }
      if (absolute !== undefined || at === path.dirname(at)) {
        const fix = `Use a path under ${this.root}, or add its folder to the "roots" setting.`;
        throw new SightlineError("outside-root", `${given} leads outside the workspace`, fix);
      }
      missing.unshift(path.basename(at));
    }
  }

  private notFound(given: string, folder: string, [name = "", ...rest]: string[]): SightlineError {
    if (!lstatSync(folder).isDirectory()) {
      return new SightlineError("not-found", `${this.display(folder)} is a file, not a folder`, "Check the path.");
    }
    const siblings = readdirSync(folder);
    if (siblings.includes(name)) {
      return new SightlineError("not-found", `${given} is a link that leads nowhere`, "Name the file itself.");
    }
    const meant = likelyMeant(name, siblings);
    const guess = meant && path.join(folder, meant, ...rest);
    const fix = guess && existsSync(guess) ? `Did you mean ${this.display(guess)}?` : `Paths start from ${this.root}.`;
    return new SightlineError("not-found", `${given} does not exist`, fix);
  }
}

function realPathOf(absolute: string, given: string): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    const code = systemCodeOf(error);
    if (code === "ENOENT" || code === "ENOTDIR" || code === "ELOOP") return undefined;
    throw new SightlineError("unreadable", `${given} cannot be opened (${code})`, "Check its name and permissions.");
  }
}
