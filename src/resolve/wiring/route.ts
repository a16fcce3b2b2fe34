// A route, and whether a request or another spelling of a path means it.
import { ANY_METHOD } from "../../syntax/indexing/wiring/paths.js";
import type { Spot } from "../edge.js";
import type { Meaning } from "../resolver.js";

export interface Route {
  method: string;
  /** In its framework's own spelling. */
  pattern: string;
  /** Where it is registered, and the unit around that. */
  spot: Spot & { unit: number };
  /** None where it lies outside the project. */
  handlers: Meaning[];
}

export interface Request {
  method?: string;
  path: string;
}

const REQUEST =
  /(?<=^|[\s`"'(])(?:(?<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY|WEBSOCKET)\s+)?(?:https?:\/\/[^/\s]+)?(?<path>\/[^\s`"'#,]*)/gi;
/** `:id`, `{id}`, `<int:id>`, `[id]`, `(?P<id>\d+)` and `*`, in any framework's spelling. */
const PARAMETER = /[:{<[(*]/;
const REST = /^\*|\.\.\.|^\{\*|^<path:/;

export const nameOfRoute = ({ method, pattern }: Route): string => `${method} ${pattern}`;

/** The requests that a text mentions, such as `GET /users/42` or a whole URL. */
export function requestsIn(text: string): Request[] {
  return [...text.matchAll(REQUEST)].map(({ groups: { method, path = "" } = {} }) => ({
    method: method?.toUpperCase(),
    path: path.replace(/\?(?!P?<).*|[.?]$/, ""),
  }));
}

/** The request that is all of a text. */
export function requestOf(text: string): Request | undefined {
  return /^([a-z]+\s+)?(https?:\/\/\S+|\/\S*)$/i.test(text.trim()) ? requestsIn(text.trim())[0] : undefined;
}

/** The routes that fit best: one with a literal step beats one with a parameter there. */
export function routesFor(routes: readonly Route[], request: Request): Route[] {
  const fits = routes.map((route) => ({ route, fit: fitOf(route, request) }));
  const best = fits.reduce((most, { fit }) => Math.max(most, fit), 0);
  return fits.filter(({ fit }) => fit > 0 && fit === best).map(({ route }) => route);
}

function fitOf({ method, pattern }: Route, request: Request): number {
  if (request.method && request.method !== method && method !== ANY_METHOD) return 0;
  const [own = [], asked = []] = [pattern, request.path].map((path) => path.toLowerCase().split("/").filter(Boolean));
  let fit = 1;
  for (const [at, step] of own.entries()) {
    const given = asked[at];
    if (REST.test(step) && at === own.length - 1) return fit + (given === step ? 1 : 0.1);
    if (given === undefined) return step.endsWith("?") && at === own.length - 1 ? fit : 0;
    if (!PARAMETER.test(step) && step !== given) return 0;
    fit += step === given || PARAMETER.test(given) ? 2 : 1;
  }
  return own.length === asked.length ? fit + 0.5 : 0;
}
