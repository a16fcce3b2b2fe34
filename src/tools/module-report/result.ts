import type { Capabilities } from "../../languages/language.js";
import type { Entry } from "../../model/entry.js";
import type { Finding, Retention } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import type { Measures, Usage } from "./usage-part.js";

export interface Import {
  module: string;
  /** Empty where the module is taken as a whole. */
  names: string[];
  line: number;
  /** The project's files that it leads to. */
  files: string[];
}

export interface FileReport extends Result, Usage {
  path: string;
  language: string;
  lines: number;
  symbols: (Entry & Measures)[];
  callbacks: (Entry & Measures)[];
  imports: Import[];
  risks: Finding[];
  retention: Retention[];
  recommendedReads: string[];
  recommendedCallbacks: string[];
  capabilities: Capabilities;
}
