(identifier) @reference
((builtin_function (builtin_identifier) @_this) @self (#eq? @_this "@This"))

; The grammar reads a plain assignment as a declaration without a keyword.
[(block) (for_statement) (while_statement) (if_statement) (switch_case) (catch_expression) (function_signature)] @scope
(variable_declaration ["const" "var"] . (identifier) @declare.target type: (_)? @declare.type) @declare
(variable_declaration ["const" "var"] "=" . (_) @declare.value) @declare
((variable_declaration . (_) @assign.target "=" . (_) @assign.value) @assign (#not-match? @assign "^(\\w+\\s+)*(const|var)\\s"))
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign
[(parameter name: (_) @declare.target type: (_) @declare.type) (container_field name: (_) @declare.target type: (_)? @declare.type)
 (payload (identifier) @declare.target)] @declare

(function_declaration name: (_) @function.name (parameters) @function.parameter.each type: (_) @function.type body: (_)? @function.body) @function
(function_declaration (parameters . (parameter name: (_) @_self) @function.receiver) (#eq? @_self "self")) @function
(test_declaration (block) @function.body) @function
(return_expression (_) @return.value) @return
([(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration)] @class (#set! static) (#set! self Self))

(field_expression object: (_)? @member.object member: (_) @member.name) @member
(index_expression object: (_) @member.object index: (_) @member.index) @member
(struct_initializer . (_) @object.type) @object
(anonymous_struct_initializer) @object
(initializer_list (assignment_expression left: (field_expression member: (_) @property.name) right: (_) @property.value) @property)
(initializer_list (assignment_expression) @assign (#set! skip))
(call_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call

[(try_expression (_) @pass.value) (catch_expression . (_) @pass.value) (parenthesized_expression (_) @pass.value)
 (unary_expression operator: "&" argument: (_) @pass.value) (pointer_type (_) @pass.value .) (nullable_type (_) @pass.value)
 (error_union_type ok: (_) @pass.value) (null_coercion_expression (_) @pass.value) (dereference_expression (_) @pass.value)] @pass
[(for_statement body: (_) @loop.body) (while_statement body: (_) @loop.body)] @loop

(builtin_function (builtin_identifier) @_import (arguments (string) @import.module) (#any-of? @_import "@import" "@cInclude")) @import
