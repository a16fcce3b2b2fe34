(value_path . (value_name) @reference)
(value_path (module_path) @member.object (value_name) @member.name) @member
(module_path . (module_name) @reference)
(module_path (module_path) @member.object (module_name) @member.name) @member
(field_get_expression record: (_) @member.object field: (_ (field_name) @member.name)) @member
(method_invocation object: (_) @member.object method: (_) @member.name) @member

[(let_expression) (match_case) (for_expression)] @scope
(value_pattern) @declare @declare.target
(parameter pattern: (_) @pass.value) @pass
(typed_pattern pattern: (_) @pass.value) @pass
(let_binding pattern: (value_name) @declare.target . body: (_) @declare.value) @declare
(let_binding pattern: [(tuple_pattern (value_name) @declare.target) (parenthesized_pattern (tuple_pattern (value_name) @declare.target))]) @declare

(let_binding pattern: [(value_name) (parenthesized_operator)] @function.name (parameter) @function.parameter body: (_) @function.body @function.result) @function
(method_definition (method_name) @function.name body: (_)? @function.body) @function
(method_definition (parameter) @function.parameter) @function
(fun_expression (parameter) @function.parameter body: (_) @function.body @function.result) @function
(function_expression "function" @function.body) @function
(let_binding (parameter) body: (function_expression) @function (#set! unlisted))
(module_binding (module_name) @class.name body: (structure) (#set! static)) @class
(object_expression) @class

(application_expression function: (_) @call.callee argument: (_) @call.argument (#set! curried)) @call
(labeled_argument (label_name) @argument.name expression: (_) @argument.value) @argument
(labeled_argument (label_name) @reference !expression)
(infix_expression left: (_) @call.callee operator: (_) @_apply right: (_) @call.argument (#eq? @_apply "@@") (#set! curried)) @call
(infix_expression left: (_) @call.argument operator: (_) @_pipe right: (value_path) @call.callee (#eq? @_pipe "|>")) @call
(infix_expression left: (_) @call.receiver operator: (_) @call.name right: [(fun_expression) (function_expression)] @call.argument
  (#match? @call.name "^>[>|]")) @call
(parenthesized_expression expression: (_) @pass.value) @pass

(try_expression expression: (_) @try.body (match_case body: (_) @try.handler)) @try
[(for_expression) (while_expression)] @loop

([(open_module module: (module_path) @import.module) (include_module module: (module_path) @import.module)] @import (#set! wildcard))
(module_binding (module_name) @import.local body: (module_path) @import.module) @import
