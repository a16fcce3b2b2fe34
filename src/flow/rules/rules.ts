import type { Rule } from "./rule.js";
import { staleValue } from "./stale-value.js";

export const RULES: readonly Rule[] = [staleValue];
