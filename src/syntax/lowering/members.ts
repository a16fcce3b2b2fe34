import { remember } from "../../model/collections.js";
import type { PlaceId } from "../flow-facts.js";

/** A block or a function that belongs to a type. */
export interface TypeBlock {
  typeName: string;
  self: PlaceId;
  /** Holds the static members, whose use keeps no instance alive. */
  statics: PlaceId;
}

/** The members of each type, wherever the file declares them: in the type, in an extension or out of line. */
export class Members {
  private readonly staticByType = new Map<string, Map<string, boolean>>();
  private readonly convention?: RegExp;

  constructor(memberNames: string | undefined) {
    this.convention = memberNames === undefined ? undefined : new RegExp(memberNames, "u");
  }

  /** Gives the place that holds the new member. */
  add(block: TypeBlock, name: string, isStatic: boolean): PlaceId {
    const members = remember(this.staticByType, block.typeName, () => new Map<string, boolean>());
    return remember(members, name, () => isStatic) ? block.statics : block.self;
  }

  holderOf({ typeName, self, statics }: TypeBlock, name: string): PlaceId | undefined {
    const isStatic = this.staticByType.get(typeName)?.get(name);
    if (isStatic === undefined) return undefined;
    return isStatic ? statics : self;
  }

  /** Whether a name that the file declares nowhere is spelled like a member. */
  looksLikeOne(name: string): boolean {
    return this.convention?.test(name) ?? false;
  }
}
