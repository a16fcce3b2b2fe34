[(simple_identifier) (interpolated_identifier)] @reference
((type_identifier) @reference (#set! type))
(this_expression) @self
((super_expression) @self (#set! base))
(package_header) @opaque

; Scopes and declarations
[(control_structure_body) (for_statement) (catch_block) (finally_block) (when_expression)] @scope
(try_expression (statements) @scope)
(variable_declaration . (simple_identifier) @declare.target (_)? @declare.type) @declare
(multi_variable_declaration) @list @list.item.each
(property_declaration [(variable_declaration) (multi_variable_declaration)] @declare.target) @declare
(property_declaration "=" . (_) @declare.value) @declare
(property_declaration (property_delegate (_) @declare.value)) @declare
[(when_subject (variable_declaration) @declare.target (_) @declare.value .)
 (for_statement [(variable_declaration) (multi_variable_declaration)] @declare.target . (_) @declare.elements)
 (catch_block (simple_identifier) @declare.target)
 (parameter . (simple_identifier) @declare.target . (_) @declare.type)
 (parameter_with_optional_type (simple_identifier) @declare.target)
 (type_alias (type_identifier) @declare.target (_) @declare.type .)] @declare
(call_expression . (navigation_expression (navigation_suffix) @_use)
  (call_suffix (annotated_lambda (lambda_literal (lambda_parameters (variable_declaration) @declare)) @declare.closedBy))
  (#match? @_use "\\.use$"))
((parameter_modifiers) @_modifiers . (parameter) @declare (#match? @_modifiers "vararg") (#set! rest))
(class_parameter (simple_identifier) @declare.target . ":" . (_) @declare.type (#set! member)) @declare
(enum_entry . (simple_identifier) @declare.target (#set! static)) @declare
(assignment . (_) @assign.target (_) @assign.value .) @assign

; Functions
(function_declaration (simple_identifier) @function.name . (function_value_parameters)) @function
(function_declaration [(user_type (type_identifier) @function.owner . (type_arguments)? .) (nullable_type (user_type . (type_identifier) @function.owner))] . (simple_identifier) . (function_value_parameters)) @function
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @function.type) @function
(function_declaration (modifiers (function_modifier) @_suspend) (#eq? @_suspend "suspend") (#set! async)) @function
(anonymous_function) @function
(_ (function_value_parameters (parameter) @function.parameter)) @function
(_ (function_body) @function.body) @function
(_ (function_body "=" (_) @function.result)) @function
(secondary_constructor "constructor" @function.name (#set! constructor)) @function
(primary_constructor "(" @function.name (#set! constructor) (#set! unlisted)) @function
(primary_constructor (class_parameter) @function.parameter) @function
([(anonymous_initializer) (getter) (setter (parameter_with_optional_type) @function.parameter)] @function (#set! unlisted))
((property_declaration (variable_declaration . (simple_identifier) @function.sets)) . (getter)? . (setter) @function)
(lambda_literal (lambda_parameters) @function.parameter.each "->" @function.body) @function
(lambda_literal (statements (_) @function.result .)) @function
(lambda_literal . "{" . (statements) (#set! implicit it)) @function
(lambda_literal) @function
(jump_expression ["return" "return@"] (_) @return.value .) @return

; Types. What a companion holds is static, and belongs to the class around it.
(class_declaration (type_identifier) @class.name) @class
(object_declaration (type_identifier) @class.name (#set! static)) @class
[(class_declaration (delegation_specifier [(user_type) @class.base (constructor_invocation (user_type) @class.base)]))
 (object_declaration (delegation_specifier [(user_type) @class.base (constructor_invocation (user_type) @class.base)]))] @class
(type_alias (#set! alias)) @declare
(class_declaration (delegation_specifier (explicit_delegation (user_type) @class.base))) @class
(enum_entry (class_body) @class)
(companion_object (class_body [(property_declaration) @declare (function_declaration) @function]) (#set! static))
[(nullable_type . (_) @pass.value) (user_type (type_identifier) @pass.value . (type_arguments))] @pass
(user_type . (type_identifier) @member.object . (type_identifier) @member.name .) @member
(user_type . (type_identifier) @_collection (type_arguments (type_projection (_) @list.item) .) (#match? @_collection "(List|Set|Array|Map)$")) @list
(user_type . (type_identifier) @_collection (#match? @_collection "(List|Set|Array|Map)$") (#set! skip)) @pass

; An object expression is an object whose properties are its methods.
(object_literal) @object
(object_literal (class_body (function_declaration (simple_identifier) @property.name . (function_value_parameters)) @property @property.value @function)
  (#set! scope own))

; Members and calls
[(navigation_expression . (_) @member.object (navigation_suffix (simple_identifier) @member.name))
 (directly_assignable_expression . (_) @member.object . (navigation_suffix (simple_identifier) @member.name) .)
 (directly_assignable_expression . (_) @member.object . (indexing_suffix (_) @member.index) .)
 (indexing_expression . (_) @member.object (indexing_suffix . (_) @member.index))
 (callable_reference . (type_identifier) @member.object (simple_identifier) @member.name)] @member
(directly_assignable_expression (navigation_suffix (simple_identifier) @reference) (#set! skip))
(call_expression . (_) @call.callee) @call
(call_expression (call_suffix (value_arguments) @call.argument.each)) @call
(call_expression (call_suffix (annotated_lambda (lambda_literal) @call.argument))) @call
(annotated_lambda (lambda_literal) @argument @argument.value (#set! trailing))
(delegation_specifier (constructor_invocation (user_type) @call.callee (value_arguments) @call.argument.each) @call)
(infix_expression . (_) @call.receiver . (simple_identifier) @call.name . (_) @call.argument .) @call
(value_argument . (simple_identifier) @argument.name "=" (_) @argument.value (#set! named)) @argument
(spread_expression (_) @spread.value) @spread
(statements (call_expression) @discard @discard.value . (_))

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (postfix_expression (_) @pass.value "!!") (as_expression . (_) @pass.value)
 (elvis_expression (_) @pass.value) (callable_reference . (simple_identifier) @pass.value)
 (if_expression consequence: (_) @pass.value alternative: (_) @pass.value)] @pass

; Control flow
(try_expression (statements) @try.body (catch_block) @try.handler) @try
(try_expression (statements) . (catch_block) @_only . (finally_block)? . (#match? @_only "^[^{]*\\{\\s*\\}$") (#set! empty) (#set! comments)) @try
(if_expression condition: (_) @guard.condition) @guard
(if_expression alternative: (_) @guard.else) @guard
(try_expression (statements) @try.body (finally_block) @try.finally) @try
(when_expression (when_entry) @switch.case) @switch
(when_expression (when_entry "else" @switch.default)) @switch
(jump_expression ["return" "return@"]) @return
(jump_expression "break" (#set! breaks)) @exit
(jump_expression "continue" (#set! again)) @exit
(jump_expression "throw" (#set! throws)) @exit
[(for_statement (control_structure_body) @loop.body) (while_statement (control_structure_body) @loop.body)
 (do_while_statement (control_structure_body) @loop.body)] @loop

; Imports
(import_header (identifier (simple_identifier) @import.module . (simple_identifier)) (#set! qualified)) @import
(import_header (identifier (simple_identifier) @import.name .) (import_alias (_) @import.local)) @import
(import_header (identifier (simple_identifier) @import.name @import.local .) @_path
  (#not-match? @import "^import\\s+\\S+(\\*|\\s+as\\s)")) @import
(import_header (identifier (simple_identifier) @import.module .) (wildcard_import) (#set! wildcard)) @import
; A file is imported as the class that it is named after.
(source_file [(class_declaration) (object_declaration)] @export @export.value (#set! all) (#set! default))
