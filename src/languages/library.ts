import { append, remember } from "../model/collections.js";
import { escapedForRegex } from "../model/text.js";
import type { LibraryModel, SymbolModel } from "./library-model.js";

/** A function, type or namespace that a model describes, or a parent of one. */
export interface LibrarySymbol {
  name: string;
  model: SymbolModel;
  members: Map<string, LibrarySymbol>;
  /** The module in which names in its model are looked up first. */
  home?: LibrarySymbol;
  /** It matches a method of any receiver. */
  isGuess?: boolean;
}

const ANY_RECEIVER = "*.";
const ANY_FUNCTION = "*";

/** Whether the symbol is the catch-all `*` model, which guesses from argument names and proves nothing. */
export const isAssumed = (symbol: LibrarySymbol | undefined): boolean => symbol?.name === ANY_FUNCTION;

const segmentsOf = (name: string) => name.split(/::|[.\\]/);
const emptySymbol = (name: string): LibrarySymbol => ({ name, model: {}, members: new Map() });

/**
 * The library models of one language as one tree of names. Modules and globals share its root,
 * because many languages let a module's path be written without an import.
 */
export class Library {
  /** Models that apply to any function with a certain signature. */
  readonly handlers: { symbol: LibrarySymbol; signature: RegExp }[] = [];
  /** The catch-all model, for calls that match no other. */
  readonly unknown?: LibrarySymbol;
  /** Whether any lifetime has `derivedAs`, and so can pass through unknown functions. */
  readonly derives: boolean;
  private readonly root = emptySymbol("");
  private readonly methods = new Map<string, LibrarySymbol[]>();
  /** The method names with a `*` in them. */
  private readonly patterns: { names: RegExp; symbols: LibrarySymbol[] }[];
  /** The union of `patterns`, to reject most names with one test. */
  private readonly anyPattern: RegExp;

  constructor(models: readonly LibraryModel[]) {
    for (const { modules = [], global = modules.length === 0, symbols } of models) {
      const homes = [...modules.map((module) => this.define(this.root, module)), ...(global ? [this.root] : [])];
      for (const [name, model] of Object.entries(symbols)) {
        if (name === ANY_FUNCTION) {
          this.unknown = { ...emptySymbol(name), model, home: homes[0], isGuess: true };
        } else if (name.startsWith(ANY_RECEIVER)) {
          const method = name.slice(ANY_RECEIVER.length);
          append(this.methods, method, { ...emptySymbol(method), model, home: homes[0], isGuess: true });
        } else {
          for (const home of homes) Object.assign(this.define(home, name), { model, home });
          const symbol = model.signature && homes[0] && descend(homes[0], name);
          if (symbol) this.handlers.push({ symbol, signature: new RegExp(model.signature ?? "") });
        }
      }
    }
    this.derives = models.some(({ symbols }) => Object.values(symbols).some(({ lifetime }) => lifetime?.derivedAs));
    this.patterns = [...this.methods].flatMap(([name, symbols]) =>
      name.includes("*") ? { names: namesLike(name), symbols } : [],
    );
    this.anyPattern = new RegExp(this.patterns.map(({ names }) => names.source).join("|"));
  }

  /** A module by its specifier, or a global by its name. */
  named(name: string): LibrarySymbol | undefined {
    return descend(this.root, name);
  }

  member(owner: LibrarySymbol, name: string): LibrarySymbol | undefined {
    const member = owner.members.get(name);
    return member?.model.type ? this.referredTo(member, member.model.type) : member;
  }

  /** The symbol that a name in the model of `from` stands for. */
  referredTo(from: LibrarySymbol, name: string): LibrarySymbol | undefined {
    return (from.home && descend(from.home, name)) ?? this.named(name);
  }

  /** The model of a method whose receiver is unknown. Prefers one whose `when` lists the call's first argument. */
  method(name: string, firstString: () => string | undefined = () => undefined): LibrarySymbol | undefined {
    const candidates = this.methods.get(name) ?? this.matching(name);
    if (!candidates) return undefined;
    return (
      candidates.findLast(({ model }) => model.when?.includes(firstString() ?? "")) ??
      candidates.findLast(({ model }) => !model.when)
    );
  }

  private matching(name: string): LibrarySymbol[] | undefined {
    return this.anyPattern.test(name) ? this.patterns.find(({ names }) => names.test(name))?.symbols : undefined;
  }

  private define(from: LibrarySymbol, name: string): LibrarySymbol {
    return segmentsOf(name).reduce((owner, key) => remember(owner.members, key, () => emptySymbol(key)), from);
  }
}

/** The star stands for whole words, so `on*` fits `onClose` and not `only`. */
export function namesLike(pattern: string): RegExp {
  const [head = "", tail = ""] = pattern.split("*").map(escapedForRegex);
  return new RegExp(`^${head}${head && "(?![a-z])"}.*${tail}$`);
}

function descend(from: LibrarySymbol, name: string): LibrarySymbol | undefined {
  return segmentsOf(name).reduce<LibrarySymbol | undefined>((owner, key) => owner?.members.get(key), from);
}
