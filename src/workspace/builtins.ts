// For the modules that a hook loads around every tool call. Importing a built-in module makes Node
// evaluate all of its lazy exports, which costs more than the whole of the hook's own work.
export const fs = process.getBuiltinModule("node:fs");
export const path = process.getBuiltinModule("node:path");
