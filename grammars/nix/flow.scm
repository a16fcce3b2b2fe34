(variable_expression) @reference
(inherit attrs: (_ (identifier) @reference))
(select_expression expression: (_) @member.object attrpath: (_ (_) @member.name .)) @member

[(let_expression) (rec_attrset_expression)] @scope
[(let_expression (binding_set (binding attrpath: (_ . (identifier) @declare.target .) expression: (_) @declare.value) @declare))
 (rec_attrset_expression (binding_set (binding attrpath: (_ . (identifier) @declare.target .) expression: (_) @declare.value) @declare))
 (let_expression (binding_set (inherit_from attrs: (_ (identifier) @declare @declare.target))))]
(attrset_expression) @object
(attrset_expression (binding_set (binding attrpath: (_) @property.name expression: (_) @property.value) @property))
(list_expression) @list @list.item.each
(parenthesized_expression expression: (_) @pass.value) @pass

; `a: b: c` is listed once, with all its parameters.
(function_expression universal: (_) @function.parameter) @function
(function_expression formals: (_) @function.parameter) @function
(formals (formal name: (_) @list.item)) @list
(function_expression body: (function_expression) @function (#set! unlisted))
(function_expression body: [(_) @function.body (function_expression body: [(_) @function.body (function_expression body: (_) @function.body)])]
  (#not-match? @function.body "^[\\w'-]+:\\s")) @function

; The function and the `let` around a whole file are its top level.
(source_code (function_expression) @function (#set! skip))
(source_code (function_expression formals: (_) @declare @declare.target))
(source_code [(let_expression) @scope (function_expression body: (let_expression) @scope)] (#set! skip))

(apply_expression function: (_) @call.callee argument: (_) @call.argument (#set! curried)) @call

(apply_expression function: (_) @_import argument: [(path_expression) (spath_expression) (hpath_expression)] @import.module (#eq? @_import "import")) @import
((apply_expression) @call (#match? @call "^import\\s") (#set! skip))
(apply_expression function: (_) @_import argument: (path_expression) @import @import.module (#match? @_import "\\bcallPackages?$"))
(binding attrpath: (_) @_imports expression: (list_expression (path_expression) @import @import.module) (#eq? @_imports "imports"))
