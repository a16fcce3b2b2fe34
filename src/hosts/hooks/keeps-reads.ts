// This loads the settings' schema, so a hook imports it only when it must.
import { keepsReads } from "../../guard/ledger/keeps-reads.js";
import type { Place } from "./event.js";
import { rootsOf } from "./hook-roots.js";

export const keepsReadsAt = (place: Place): boolean => keepsReads(rootsOf(place)[0]);
