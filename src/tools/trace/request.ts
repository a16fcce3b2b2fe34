import type { Call } from "../../engine/call.js";
import type { DefinitionFilter } from "../../index/reader.js";
import type { Semantic } from "../../model/result.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import type { Answer } from "../tool.js";

export interface TraceRequest {
  call: Call;
  /** The entry that was asked about; several only for overloads and accessors of one name. */
  subjects: readonly Located[];
  /** Restricts the hits to some paths or languages. */
  filter: DefinitionFilter;
  depth: number;
  semantic: Semantic;
  limit?: number;
  offset?: number;
  /** Notes from looking up the subject. */
  gaps: readonly string[];
  remarks: readonly string[];
}

export type Direction = (request: TraceRequest) => Promise<Answer>;
