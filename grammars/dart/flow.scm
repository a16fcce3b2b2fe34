[(identifier) (identifier_dollar_escaped)] @reference
((type_identifier) @reference (#set! type))
(this) @self
((super) @self (#set! base))

; Scopes and declarations
[(block) (for_statement) (for_element) (switch_statement_case) (switch_expression_case) (function_type)] @scope
(initialized_variable_definition (type_identifier)? @declare.type name: (_) @declare.target) @declare
(initialized_variable_definition value: (_) @declare.value) @declare
[(initialized_identifier . (identifier) @declare.target . (_)? @declare.value)
 (static_final_declaration . (identifier) @declare.target . (_) @declare.value)
 (for_loop_parts name: (_) @declare.target value: (_) @declare.elements)
 (catch_parameters (identifier) @declare.target)
 (variable_pattern (identifier) @declare.target)
 (pattern_variable_declaration (_ (constant_pattern (identifier) @declare.target)))] @declare
(declaration (type_identifier) @declare.type (initialized_identifier_list (initialized_identifier) @declare))
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign

; Functions. A body is a sibling of its signature.
([(function_signature) (getter_signature) (setter_signature) (method_signature)] @function . (function_body) @function.to @function.body)
([(function_signature) (getter_signature) (method_signature)] @function . (function_body "=>" . (_) @function.result))
([(function_signature) (getter_signature) (method_signature)] @function . (function_body ["async" "async*"]) (#set! async))
(program [(function_signature name: (_) @function.name) (getter_signature name: (_) @function.name)] @function)
(method_signature [(function_signature name: (_) @function.name) (getter_signature name: (_) @function.name)
                   (constructor_signature (identifier) @function.name . (formal_parameter_list))
                   (factory_constructor_signature (identifier) . (identifier) @function.name)]) @function
(method_signature "static" (#set! static)) @function
(declaration "static" (_ [(initialized_identifier) (static_final_declaration)] @declare) (#set! static))
(declaration [(constructor_signature (identifier) . (identifier) @function.name) (constant_constructor_signature (identifier) . (identifier) @function.name)]
  (#set! static)) @function
(method_signature (_ (formal_parameter_list [(formal_parameter) @function.parameter (optional_formal_parameters (formal_parameter) @function.parameter)]))) @function
(program (_ (formal_parameter_list [(formal_parameter) @function.parameter (optional_formal_parameters (formal_parameter) @function.parameter)])) @function)
(method_signature (initializers) @function.body) @function
(method_signature (getter_signature) (#set! getter)) @function
(method_signature (constructor_signature . name: (_) @function.name . (formal_parameter_list)) (#set! constructor)) @function
(declaration [(constructor_signature . (identifier) @function.name . (formal_parameter_list))
              (constant_constructor_signature (const_builtin) . (identifier) @function.name . (formal_parameter_list))] (#set! constructor)) @function
(declaration (function_signature name: (_) @function.name)) @function
(declaration (initializers) @function.body) @function
(declaration (_ (formal_parameter_list [(formal_parameter) @function.parameter (optional_formal_parameters (formal_parameter) @function.parameter)]))) @function
(lambda_expression parameters: (function_signature name: (_) @function.name (formal_parameter_list) @function.parameter.each) body: (_) @function.body) @function
(lambda_expression parameters: (_) @function (#set! skip))
(function_expression parameters: (_) @function.parameter.each body: (_) @function.body) @function
(function_expression body: (_ "=>" . (_) @function.result)) @function
([(function_expression body: (_ ["async" "async*"])) (lambda_expression body: (_ ["async" "async*"]))] @function (#set! async))
(formal_parameter (type_identifier)? @declare.type (identifier) @declare.target) @declare
(formal_parameter (constructor_param (identifier) @declare.target) (#set! member)) @declare
(formal_parameter (super_formal_parameter (identifier) @declare.target)) @declare
(field_initializer . (identifier) @assign.target . (_) @assign.value) @assign
(return_statement . (_) @return.value) @return

; Classes
[(class_definition name: (_) @class.name) (mixin_declaration (identifier) @class.name) (enum_declaration name: (_) @class.name)
 (extension_declaration class: (type_identifier) @class.reopens)] @class
(class_definition superclass: (_ [(type_identifier) @class.base (mixins (type_identifier) @class.base)])) @class

; `a.b(c)` is a flat chain of selectors.
((selector (argument_part (arguments) @call.argument.each)) @call (#set! continues callee))
((selector [(unconditional_assignable_selector (identifier) @member.name) (conditional_assignable_selector (identifier) @member.name)
            (unconditional_assignable_selector (index_selector . (_) @member.index)) (conditional_assignable_selector (index_selector . (_) @member.index))]) @member
 (#set! continues object))
((selector ["!" (type_arguments)]) @pass (#set! continues value))
(assignable_expression [(unconditional_assignable_selector (identifier)? @member.name) (conditional_assignable_selector (identifier)? @member.name)] @member
  (#set! continues object))
((super) . (unconditional_assignable_selector (identifier) @member.name) @member (#set! continues object))
((cascade_section) @pass (#set! continues value))
(cascade_section . (cascade_selector (identifier) @call.name) @call.receiver @call.from . (argument_part (arguments) @call.argument.each) @call)

(cascade_selector (identifier) @reference (#set! skip))
[(new_expression (type_identifier) @call.callee (arguments) @call.argument.each)
 (const_object_expression (type_identifier) @call.callee (arguments) @call.argument.each)] @call
(named_argument (label (identifier) @argument.name) . (_) @argument.value (#set! named)) @argument
(named_argument (label (identifier) @_event) (function_expression) @function (#match? @_event "^on[A-Z]") (#set! role event_handler))
(await_expression . (_) @await.value) @await
(expression_statement . (_) @discard.value) @discard

; Collections, and expressions that hand a value on
(list_literal) @list @list.item.each
(set_or_map_literal) @object
(pair key: (string_literal) @property.name value: (_) @property.value) @property
(spread_element . (_) @spread.value) @spread
[(parenthesized_expression . (_) @pass.value) (if_null_expression first: (_) @pass.value second: (_) @pass.value)
 (conditional_expression consequence: (_) @pass.value alternative: (_) @pass.value) (type_cast_expression . (_) @pass.value)] @pass

; Control flow
(try_statement body: (_) @try.body (block) @try.handler) @try
(if_statement . (_) @guard.condition) @guard
(if_statement alternative: (_) @guard.else) @guard
(return_statement) @return
[(for_statement body: (_) @loop.body) (while_statement body: (_) @loop.body) (do_statement body: (_) @loop.body)] @loop

; Imports
(import_specification [(uri) @import.module (configurable_uri . (uri) @import.module)] (identifier) @import.local) @import
((import_specification [(uri) @import.module (configurable_uri . (uri) @import.module)]) @import (#not-match? @import "[\"']\\s+(deferred\\s+)?as\\s") (#set! wildcard))
(library_export (configurable_uri . (uri) @import.module) @import @export.value (#set! all)) @export
(part_directive (uri) @import.module (#set! wildcard)) @import
