import type { Capabilities } from "../../languages/language.js";
import type { Entry } from "../../model/entry.js";
import type { Finding, Retention } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import type { Measures, Usage } from "./usage-part.js";

export interface Import {
  module: string;
  /** Empty if the whole module is imported. */
  names: string[];
  line: number;
  /** The project files that it resolves to. */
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
