((identifier) @reference (#not-any-of? @reference "this" "super"))
((type_identifier) @reference (#set! type))
((identifier) @self (#eq? @self "this"))
((identifier) @self (#eq? @self "super") (#set! base))

; Scopes and declarations
[(block) (case_clause) (for_expression)] @scope
[(val_definition pattern: (_) @declare.target type: (_)? @declare.type value: (_) @declare.value)
 (var_definition pattern: (_) @declare.target type: (_)? @declare.type value: (_) @declare.value)
 (val_declaration name: (_) @declare.target type: (_) @declare.type)
 (var_declaration name: (_) @declare.target type: (_) @declare.type)
 (parameter name: (_) @declare.target type: (_) @declare.type)
 (class_parameter name: (_) @declare.target type: (_) @declare.type)
 (binding name: (_) @declare.target type: (_)? @declare.type)
 (typed_pattern pattern: (identifier) @declare.target type: (_) @declare.type)
 (capture_pattern name: (identifier) @declare.target)
 (enumerator . (_) @declare.target . "<-" . (_) @declare.elements)
 (enumerator . (_) @declare.target . "=" . (_) @declare.value)] @declare
([(case_clause pattern: (identifier) @declare @declare.target) (case_class_pattern pattern: (identifier) @declare @declare.target)
  (tuple_pattern (identifier) @declare @declare.target) (infix_pattern [left: (identifier) right: (identifier)] @declare @declare.target)]
 (#match? @declare "^[a-z_]"))
(parameter type: (lazy_parameter_type) (#set! called)) @declare
(parameter type: (repeated_parameter_type) (#set! rest)) @declare
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign

; Functions
[(function_definition name: (_) @function.name return_type: (_)? @function.type body: (_) @function.body)
 (function_declaration name: (_) @function.name return_type: (_)? @function.type)] @function
[(function_definition parameters: (parameters) @function.parameter.each) (function_declaration parameters: (parameters) @function.parameter.each)] @function
(function_definition body: [(block (_) @function.result .) (indented_block (_) @function.result .)]) @function
(function_definition body: (_) @function.result (#not-match? @function.result "^[{]|\\n")) @function
(lambda_expression parameters: [(bindings) @function.parameter.each (identifier) @function.parameter (wildcard) @function.parameter] "=>" @function.body (_)? @function.result .) @function
(return_expression (_) @return.value) @return

; A block that a call takes runs when the callee says so. One that holds only a lambda is that lambda.
(call_expression arguments: [(block) (case_block) (colon_argument)] @function @call.argument) @call
(infix_expression operator: (identifier) right: [(block) (case_block)] @function)
(arguments (case_block) @function)
(colon_argument lambda_start: [(identifier) @function.parameter (bindings) @function.parameter.each] "=>" @function.body) @function
(call_expression arguments: (block . (lambda_expression) .) @function (#set! skip))
(infix_expression right: (block . (lambda_expression) .) @function (#set! skip))
(call_expression arguments: (block) @scope (#set! skip))
(infix_expression right: (block) @scope (#set! skip))
(call_expression function: (identifier) @_future arguments: (arguments) @function @call.argument (#eq? @_future "Future")) @call

; Classes
[(class_definition name: (_) @class.name) (trait_definition name: (_) @class.name) (enum_definition name: (_) @class.name)
 (instance_expression (template_body)) (given_definition body: (with_template_body))] @class
([(object_definition name: (_) @class.name) (package_object name: (_) @class.name)] @class (#set! static))
[(class_definition extend: (_ type: (_) @class.base)) (trait_definition extend: (_ type: (_) @class.base))
 (object_definition extend: (_ type: (_) @class.base))] @class

; Members and calls
(field_expression value: (_) @member.object field: (_) @member.name) @member
(stable_type_identifier . (_) @member.object (type_identifier) @member.name .) @member
(tuple_expression) @list @list.item.each
(call_expression function: (_) @call.callee (#set! curried)) @call
(call_expression arguments: (arguments) @call.argument.each) @call
(instance_expression . (_) @call.callee arguments: (arguments)? @call.argument.each (#set! prefix "new ")) @call
(instance_expression (template_body) (#set! skip)) @call
(infix_expression left: (_) @call.receiver operator: (identifier) @call.name right: (_) @call.argument) @call
(infix_expression left: (_) @call.receiver operator: (operator_identifier) @call.name right: (_) @call.argument (#eq? @call.name "+=")) @call
(infix_expression left: [(string) @call.label (infix_expression right: (string) @call.label)] operator: (identifier) right: (block)) @call
(arguments (assignment_expression left: (identifier) @argument.name right: (_) @argument.value) @argument)
(arguments (assignment_expression left: (identifier)) @assign (#set! skip))

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (block . (lambda_expression) @pass.value .) (indented_block . (_) @pass.value .)
 (generic_function function: (_) @pass.value) (generic_type type: (_) @pass.value)
 (if_expression consequence: (_) @pass.value alternative: (_) @pass.value)] @pass
(colon_argument (indented_block) @pass (#set! skip))

; Control flow
(try_expression body: (_) @try.body (catch_clause) @try.handler) @try
(try_expression (catch_clause) @_catch (#match? @_catch "^catch[\\s{]*case[^=]*=>[\\s(){}]*$") (#set! empty) (#set! comments)) @try
(if_expression condition: (_) @guard.condition) @guard
(if_expression alternative: (_) @guard.else) @guard
[(while_expression body: (_) @loop.body) (for_expression body: (_) @loop.body)] @loop

; Imports
((import_declaration (identifier) @import.module) @import (#match? @import "^import\\s+[\\w.`]+[^_*.]$") (#set! local tail))
(import_declaration (identifier) @import.module (namespace_wildcard) @import (#set! wildcard))
(import_declaration (identifier) @import.module (as_renamed_identifier name: (_) @import.name alias: (_) @import.local) @import)
(import_declaration (identifier) @import.module
  (namespace_selectors [(identifier) @import.name @import.local
                        (arrow_renamed_identifier name: (_) @import.name alias: (_) @import.local)
                        (as_renamed_identifier name: (_) @import.name alias: (_) @import.local)] @import))
(import_declaration (identifier) @import.module (namespace_selectors (namespace_wildcard) @import) (#set! wildcard))
