(identifier) @reference
((vararg_expression) @reference)

; Scopes and declarations
[(block) (for_statement)] @scope
(variable_declaration [(variable_list name: (_) @declare.target)
                       (assignment_statement (variable_list name: (_) @declare.target) (expression_list) @declare.value.each)]) @declare
(assignment_statement (variable_list name: (_) @assign.target) (expression_list) @assign.value.each) @assign
(variable_declaration (assignment_statement) @assign (#set! skip))
(variable_declaration (assignment_statement (variable_list . (identifier) @_local .) (expression_list . (identifier) @_global .))
  (#eq? @_local @_global) (#set! skip)) @declare
(chunk (assignment_statement (variable_list name: (identifier) @declare.target)) @declare (#set! scope nearest))
(for_numeric_clause name: (_) @declare.target) @declare
(for_generic_clause (variable_list name: (_) @declare.target)) @declare
(for_generic_clause (expression_list (function_call name: (_) @_pairs arguments: (_ (_) @declare.elements))) (#any-of? @_pairs "pairs" "ipairs")) @declare

; Functions. One that is declared with a colon takes its table as `self`.
[(function_declaration parameters: (_) @function.parameter.each body: (_)? @function.body "end" @function.body)
 (function_definition parameters: (_) @function.parameter.each body: (_)? @function.body "end" @function.body)] @function
(function_declaration name: (identifier) @function.name) @function
(function_declaration name: (dot_index_expression table: (_) @function.owner field: (_) @function.name)) @function
(function_declaration name: (method_index_expression table: (_) @function.owner method: (_) @function.name) (#set! implicit self) (#set! receives)) @function
(function_declaration name: (dot_index_expression) @member (#set! skip))
(function_declaration name: (dot_index_expression) parameters: (_ . (identifier) @function.receiver) (#eq? @function.receiver "self")) @function
(return_statement (expression_list) @return.value.each) @return
(chunk (return_statement (expression_list . (_) @export.value) @export) (#set! all) (#set! default))

; Tables
(table_constructor) @object
(field name: (_) @property.name value: (_) @property.value) @property
(field !name value: (_) @property.value) @property
(dot_index_expression table: (_) @member.object field: (_) @member.name) @member
(bracket_index_expression table: (_) @member.object field: (_) @member.index) @member

; Calls
(function_call name: (_) @call.callee arguments: (_) @call.argument.each) @call
(function_call name: (method_index_expression table: (_) @member.object method: (_) @member.name) @member)

; Expressions that hand a value on
(parenthesized_expression (_) @pass.value) @pass
(binary_expression left: (_) @pass.value "or" right: (_) @pass.value) @pass
(binary_expression "and" right: (_) @pass.value) @pass

; Control flow
(if_statement condition: (_) @guard.condition) @guard
(if_statement alternative: (_) @guard.else) @guard
(return_statement) @return
(break_statement (#set! breaks)) @exit
[(for_statement body: (_) @loop.body) (while_statement body: (_) @loop.body) (repeat_statement body: (_) @loop.body)] @loop

(function_call name: (identifier) @_require arguments: (_ . (string content: (_) @import.module)) (#eq? @_require "require")) @import
(function_call name: (identifier) @_require arguments: (_ . (string)) (#eq? @_require "require") (#set! skip)) @call
