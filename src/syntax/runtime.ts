// Tree-sitter's WASM module. Its classes copy a cursor in and out at every step, which makes a walk four times as slow
// as through the module's own functions. Those are no public API, so the package's version is pinned.
import { Parser } from "web-tree-sitter";

type CursorStep = (tree: number) => number;

/** Each function works on the cursor, or the node, that lies in the transfer buffer. */
export interface Runtime {
  HEAP32: Int32Array;
  /** The address of the transfer buffer. */
  _ts_init(): number;
  _ts_tree_cursor_goto_first_child_wasm: CursorStep;
  _ts_tree_cursor_goto_next_sibling_wasm: CursorStep;
  _ts_tree_cursor_goto_parent_wasm: CursorStep;
  _ts_tree_cursor_current_node_type_id_wasm: CursorStep;
  _ts_tree_cursor_current_field_id_wasm: CursorStep;
  _ts_tree_cursor_start_index_wasm: CursorStep;
  _ts_tree_cursor_end_index_wasm: CursorStep;
  _ts_tree_cursor_current_node_wasm: CursorStep;
  _ts_tree_cursor_new_wasm: CursorStep;
  _ts_tree_cursor_delete_wasm: CursorStep;
  _ts_node_is_extra_wasm: CursorStep;
}

/** Once a thread. */
export async function startRuntime(): Promise<Runtime> {
  // The options become the module.
  const runtime = {};
  await Parser.init(runtime);
  return runtime as Runtime;
}
