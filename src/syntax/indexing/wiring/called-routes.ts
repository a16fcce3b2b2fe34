// Routes, groups and mounts that calls declare.
import type { ResourceRule, RouteModel, RouteRule } from "../../../languages/route-model.js";
import { covers, type Span } from "../../../model/lines.js";
import type { Tag } from "../../tags.js";
import { type FileCalls, matchOf, type NamedCall } from "./calls.js";
import type { Handler, MountFact, RouteFact } from "./facts.js";
import { ANY_METHOD, joinPaths, methodsIn } from "./paths.js";

/** Go's `"GET /users"` */
const METHOD_AND_PATH = /^(?:(?<method>[A-Z]+) +)?(?<path>.*)$/s;

const singular = (name: string) => name.replace(/ies$/, "y").replace(/(ss|ch|sh|x)es$|s$/, "$1");

export class CalledRoutes {
  private readonly byTag: ReadonlyMap<Tag, NamedCall>;

  constructor(
    private readonly calls: FileCalls,
    private readonly model: RouteModel,
    private readonly isCertain: boolean,
  ) {
    this.byTag = new Map(model.nested ? calls.all.map((call) => [call.tag, call]) : []);
  }

  routesOf(call: NamedCall): RouteFact[] {
    if (!this.model.nested && call.receiver === undefined) return [];
    const [route, resource] = [ruleFor(call, this.model.routes), ruleFor(call, this.model.resources)];
    const declared = route ? this.declaredBy(call, route) : resource ? this.actionsOf(call, resource) : [];
    if (declared.length === 0) return [];
    const { receiver, ...spot } = this.calls.spotOf(call);
    const [prefix, router] = this.model.nested ? [this.prefixAround(call), undefined] : ["", receiver];
    return declared.map(({ path, ...rest }) => ({
      ...spot,
      ...rest,
      path: joinPaths(prefix, path),
      receiver: router,
      isCertain: (this.isCertain && call.fact.usage !== "awaited") || undefined,
    }));
  }

  mountOf(call: NamedCall): MountFact | undefined {
    const { calls, model } = this;
    const [mount, group] = [ruleFor(call, model.mounts), model.nested ? undefined : ruleFor(call, model.groups)];
    const prefix = calls.string(calls.argument(call, (mount ?? group)?.prefix));
    const [result] = call.fact.results;
    if (group && prefix !== undefined && result !== undefined) {
      return { prefix, parent: call.receiver, router: result, isOwn: true };
    }
    const given = mount && calls.argument(call, mount.router);
    const router = given && (model.nested ? calls.string(given) : calls.placeAt(given));
    if (router === undefined) return undefined;
    if (model.nested) return { prefix: this.prefixAround(call), router };
    return {
      prefix: prefix ?? "",
      parent: call.receiver,
      router,
      replaces: (mount?.replaces && prefix !== undefined) || undefined,
    };
  }

  private declaredBy(call: NamedCall, rule: RouteRule): Pick<RouteFact, "method" | "path" | "handler">[] {
    const { calls, model } = this;
    const [pathSpan, handlerSpan] = [calls.argument(call, rule.path), calls.argument(call, rule.handler)];
    const written = this.pathIn(pathSpan);
    // In `route("/users").get(handler)`, the second call has no path.
    const isChained =
      written === undefined && calls.extraction.facts.flow.places[call.receiver ?? -1]?.kind === "temporary";
    if (written === undefined && rule.path && !(isChained && this.isCertain && !rule.methods)) return [];
    const { method, path = "" } = METHOD_AND_PATH.exec(written ?? "")?.groups ?? {};
    if ((!this.isCertain && !path.startsWith("/")) || (handlerSpan && this.holdsGroup(handlerSpan))) return [];
    if (rule.methodCalls && handlerSpan) return this.methodCallsIn(handlerSpan).map((each) => ({ ...each, path }));
    const isOnlyPath = handlerSpan === pathSpan && !isChained && !model.nested;
    const given = rule.handler ? calls.handlerIn(isOnlyPath ? undefined : handlerSpan) : calls.decorated(call);
    const handler =
      given?.unit === undefined && !given?.action ? (this.actionAround(call, handlerSpan ?? pathSpan) ?? given) : given;
    const listed = calls.argument(call, rule.methods);
    const named = methodsIn(
      method ?? matchOf(rule.call, call.name)?.groups?.method ?? (listed && calls.textOf(listed)),
    );
    if (!handler || (rule.methods?.[0] === 0 && named.length === 0)) return [];
    return (named.length > 0 ? named : [rule.method ?? ANY_METHOD]).map((each) => ({ method: each, path, handler }));
  }

  /** A path from a string, from the key in `"path" => "users#show"`, or from a regular expression without its anchors. */
  private pathIn(span: Span | undefined): string | undefined {
    const path = span && (/^["']([^"']*)["']\s*=>/.exec(this.calls.textOf(span))?.[1] ?? this.calls.string(span));
    return path?.replace(/^\^|\$$/g, "");
  }

  private methodCallsIn(span: Span): { method: string; handler: Handler }[] {
    return this.calls.all.flatMap(({ tag, name, fact }) => {
      const [method = name === "any" ? ANY_METHOD : undefined] = methodsIn(name);
      const isLink = method && covers(span, tag) && tag.start === span.start;
      const handler = isLink ? this.calls.handlerIn(fact.arguments[0]) : undefined;
      return method && handler ? [{ method, handler }] : [];
    });
  }

  /** An argument that mounts other routes is not a handler. */
  private holdsGroup(span: Span): boolean {
    const isMount = (call: NamedCall) => covers(span, call.tag) && ruleFor(call, this.model.mounts);
    const isInFunction = this.calls.handlerIn(span)?.unit !== undefined;
    return !isInFunction && this.calls.all.some(isMount);
  }

  private actionsOf(call: NamedCall, rule: ResourceRule): Pick<RouteFact, "method" | "path" | "handler">[] {
    const { calls } = this;
    const name = calls.string(calls.argument(call, [0]));
    if (name === undefined) return [];
    const controller = this.controllerOf(call, rule) ?? name;
    const whole = calls.textOf(call.tag.parent?.kind === "call" ? call.tag.parent : call.tag).split(/\bdo\b/)[0] ?? "";
    const [, filter, listed = ""] = /\b(only|except)\b\W*([^\])]*)/.exec(whole) ?? [];
    return Object.entries(rule.actions).flatMap(([action, route]) => {
      if (filter && new RegExp(`\\b${action}\\b`).test(listed) !== (filter === "only")) return [];
      const [methods = "", suffix = ""] = route.split(" ");
      const path = joinPaths(name, suffix.replace("$", singular(name)));
      return methods.split(",").map((method) => ({ method, path, handler: { action: { controller, name: action } } }));
    });
  }

  private controllerOf(call: NamedCall, rule: ResourceRule): string | undefined {
    const given = this.calls.argument(call, rule.controller ?? ["controller"]);
    return this.calls.string(given) ?? (given && /(\w+)::class/.exec(this.calls.textOf(given))?.[1]);
  }

  /** Inside a resource, `get :preview` is that action of its controller. */
  private actionAround(call: NamedCall, span: Span | undefined): Handler | undefined {
    const name = this.model.resources && this.calls.string(span);
    for (const outer of name ? this.callsAround(call) : []) {
      const rule = ruleFor(outer, this.model.resources);
      const controller = rule && (this.controllerOf(outer, rule) ?? this.calls.string(this.calls.argument(outer, [0])));
      if (controller && name) return { action: { controller, name } };
    }
    return undefined;
  }

  /** The prefixes of the groups and resources whose arguments hold a call. */
  private prefixAround(call: NamedCall): string {
    const { calls, model } = this;
    const around = this.callsAround(call);
    const pieces = around.map((outer, level) => {
      const resource = ruleFor(outer, model.resources);
      const name = resource && calls.string(calls.argument(outer, [0]));
      if (!resource || !name) return this.chainPrefix(outer);
      const on = around[level - 1]?.name ?? calls.string(calls.argument(call, ["on"])) ?? "";
      return joinPaths(name, (resource.nested?.[on] ?? resource.nested?.[""] ?? "").replace("$", singular(name)));
    });
    return joinPaths(...pieces.reverse());
  }

  /** The prefix from a chain of calls, as in `prefix("api")->middleware("auth")->group(…)`. */
  private chainPrefix(call: NamedCall): string {
    const chain = this.calls.all.filter(({ tag }) => tag.start === call.tag.start && tag.end <= call.tag.end);
    const prefixOf = (link: NamedCall) =>
      this.pathIn(this.calls.argument(link, ruleFor(link, this.model.groups)?.prefix)) ?? "";
    return joinPaths(...chain.sort((a, b) => a.tag.end - b.tag.end).map(prefixOf));
  }

  /** Innermost first. */
  private callsAround({ tag }: NamedCall): NamedCall[] {
    const around: NamedCall[] = [];
    for (let outer = tag.parent; outer; outer = outer.parent) {
      const call = this.byTag.get(outer);
      if (call && outer.parts("argument").some((span) => covers(span, tag))) around.push(call);
    }
    return around;
  }
}

function ruleFor<Rule extends { call: string; arguments?: number }>(
  { name, fact }: NamedCall,
  rules: readonly Rule[] = [],
) {
  return rules.find(
    (rule) => matchOf(rule.call, name) && (rule.arguments ?? fact.arguments.length) === fact.arguments.length,
  );
}
