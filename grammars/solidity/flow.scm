((identifier) @reference (#not-any-of? @reference "this" "super"))
((identifier) @self (#eq? @self "this"))
((identifier) @self (#eq? @self "super") (#set! base))

[(block_statement) (for_statement) (event_definition) (error_declaration)] @scope
[(parameter type: (_) @declare.type name: (_)? @declare.target)
 (variable_declaration type: (_) @declare.type name: (_) @declare.target)
 (struct_member type: (_) @declare.type name: (_) @declare.target)
 (event_parameter name: (_) @declare.target)
 (error_parameter name: (_) @declare.target)
 (state_variable_declaration type: (_) @declare.type name: (_) @declare.target value: (_)? @declare.value)
 (constant_variable_declaration name: (_) @declare.target value: (_) @declare.value)] @declare
(variable_declaration_statement (variable_declaration) @declare value: (_) @declare.value @declare.to)
[(assignment_expression left: (_) @assign.target right: (_) @assign.value)
 (augmented_assignment_expression left: (_) @assign.target right: (_) @assign.value)] @assign

[(function_definition name: (_) @function.name body: (_)? @function.body) (modifier_definition name: (_) @function.name body: (_)? @function.body)
 (fallback_receive_definition body: (_)? @function.body)] @function
(constructor_definition "constructor" @function.name body: (_) @function.body (#set! constructor)) @function
[(function_definition (parameter) @function.parameter) (modifier_definition (parameter) @function.parameter) (constructor_definition (parameter) @function.parameter)] @function
(function_definition return_type: (_ . (parameter type: (_) @function.type))) @function
(return_statement (_) @return.value) @return
[(contract_declaration name: (_) @class.name) (interface_declaration name: (_) @class.name) (library_declaration name: (_) @class.name)
 (struct_declaration name: (_) @class.name)] @class
[(contract_declaration (inheritance_specifier ancestor: (_) @class.base)) (interface_declaration (inheritance_specifier ancestor: (_) @class.base))] @class

(member_expression object: (_) @member.object property: (_) @member.name) @member
(array_access base: (_) @member.object) @member
[(call_expression function: (_) @call.callee) (emit_statement name: (_) @call.callee) (revert_statement error: (_) @call.callee (revert_arguments))
 (modifier_invocation . (identifier) @call.callee)] @call
[(call_expression (call_argument) @call.argument) (emit_statement (call_argument) @call.argument)] @call
[(parenthesized_expression (_) @pass.value) (new_expression name: (_) @pass.value) (struct_expression type: (_) @pass.value)] @pass

(try_statement attempt: (_) @try.body (catch_clause body: (_) @try.handler)) @try
[(for_statement body: (_) @loop.body) (while_statement body: (_) @loop.body)] @loop

(import_directive !import_name !alias source: (_) @import.module (#set! wildcard)) @import
(import_directive !import_name alias: (_) @import.local source: (_) @import.module) @import
(import_directive (identifier) @import @import.name . "as" . (identifier) @import.local source: (_) @import.module)
(import_directive ["{" ","] . (identifier) @import @import.name @import.local . ["," "}"] source: (_) @import.module)
