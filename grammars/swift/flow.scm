((simple_identifier) @reference (#not-eq? @reference "self"))
((simple_identifier) @self (#eq? @self "self"))
((type_identifier) @reference (#set! type))
; `Type.self` and `\.self` are not the object.
(navigation_suffix suffix: (simple_identifier) @self (#eq? @self "self") (#set! skip))
(self_expression) @self
((super_expression) @self (#set! base))
; `.member` belongs to a type that only the compiler knows.
(prefix_expression operation: "." target: (simple_identifier) @member.name) @member

; Scopes and declarations. `if let x` and `guard let self = self` keep the variable that they unwrap.
[(if_statement) (for_statement) (while_statement) (repeat_while_statement) (do_statement) (catch_block) (switch_entry)] @scope
(guard_statement (statements) @scope)
(property_declaration name: (_) @declare.target) @declare
(property_declaration (type_annotation (_) @declare.type)) @declare
(property_declaration value: _ @declare.value) @declare
(pattern . (pattern)) @list @list.item.each
(_ (value_binding_pattern) . (simple_identifier) @declare @declare.target . (type_annotation)? . "=" . (_) @declare.value @declare.to
  (#not-eq? @declare.target "self"))
(pattern (value_binding_pattern) bound_identifier: (_) @declare.target) @declare
((value_binding_pattern) . (simple_identifier)? . (pattern) @declare @declare.target (#match? @declare.target "^[a-z]\\w*$"))
[(for_statement item: (_) @declare.target collection: (_) @declare.elements)
 (parameter (simple_identifier) @declare.target . ":" (_) @declare.type .)
 (lambda_parameter name: (simple_identifier) @declare.target)
 (capture_list_item name: (simple_identifier) @declare.target value: (_) @declare.value)
 (typealias_declaration name: (type_identifier) @declare.target)] @declare
(parameter external_name: (_) @declare.label (#not-eq? @declare.label "_")) @declare
(parameter "..." (#set! rest)) @declare
(_ (modifiers (property_modifier) @_static) (value_binding_pattern) (#any-of? @_static "static" "class") (#set! static)) @declare
(_ (modifiers (property_modifier) @_static) "func" body: (_) (#any-of? @_static "static" "class") (#set! static)) @function
(_ "class" "func" body: (_) (#set! static)) @function
(assignment target: (_) @assign.target result: _ @assign.value) @assign

; Functions
(_ (function_body) @function.body) @function
(_ name: (simple_identifier) @function.name (function_body)) @function
(_ "->" . (_) @function.type (function_body)) @function
(_ "->" (function_body (statements . (_) @function.result .))) @function
(_ (parameter) @function.parameter [(function_body) (computed_property)]) @function
(init_declaration "init" @function.name body: (_)? @function.body (#set! constructor)) @function
(protocol_function_declaration) @scope
(_ "async" (function_body) (#set! async)) @function
([(computed_getter) (computed_setter) (willset_clause) (didset_clause) (computed_property (statements))] @function (#set! unlisted))
[(computed_setter (simple_identifier) @function.parameter) (willset_clause (simple_identifier) @function.parameter)] @function
([(computed_setter (setter_specifier) . (statements)) (willset_clause . (statements))] @function (#set! implicit newValue))
(property_declaration name: (_) @function.sets [(computed_property (computed_setter) @function) (willset_didset_block (willset_clause) @function)])
(lambda_literal) @function
(lambda_literal "in" @function.body) @function
(lambda_literal type: (_ (lambda_function_type_parameters) @function.parameter.each)) @function
(lambda_literal (statements . (_) @function.result .)) @function
(lambda_literal !type (#set! implicit "$0 $1")) @function
((lambda_literal captures: (_ (capture_list_item (ownership_modifier) @_how) @function.weak)) @function (#eq? @_how "weak"))
((lambda_literal captures: (_ (capture_list_item (ownership_modifier) @_how) @function.unowned)) @function (#match? @_how "^unowned"))
((lambda_literal captures: (_ (capture_list_item . name: (simple_identifier) @_name !value) @function.copy)) @function (#not-eq? @_name "self"))
(control_transfer_statement result: (_) @return.value) @return

; Types
([(class_declaration declaration_kind: ["class" "actor" "struct" "enum"] name: (_) @class.name)
  (class_declaration declaration_kind: "extension" name: (_) @class.reopens)
  (class_declaration (inheritance_specifier inherits_from: (_) @class.base))
  (protocol_declaration name: (_) @class.name)] @class
 (#set! self self))
; A syntax error can take a whole class apart.
((ERROR ["class" "actor"] . (_) @class.name) @class (#set! self self))
[(optional_type wrapped: (_) @pass.value) (user_type (type_identifier) @pass.value . (type_arguments))] @pass
(user_type . (type_identifier) @member.object . (type_identifier) @member.name .) @member
[(array_type (_) @list.item) (dictionary_type (_) @list.item .) (array_literal element: (_) @list.item) (dictionary_literal value: (_) @list.item)] @list

; Members and calls. A subscript parses as a call.
(navigation_expression . (_) @member.object suffix: (_ suffix: (_) @member.name)) @member
(call_expression . (_) @member.object (call_suffix (value_arguments "[" . (_) @member.index))) @member
(call_expression (call_suffix (value_arguments "[")) (#set! skip)) @call
[(call_expression . (_) @call.callee) (constructor_expression constructed_type: (_) @call.callee)
 (call_expression (call_suffix [(value_arguments) @call.argument.each (lambda_literal) @call.argument]))
 (constructor_expression (constructor_suffix [(value_arguments) @call.argument.each (lambda_literal) @call.argument]))] @call
; In some places the grammar takes a trailing closure for a call of the call's result.
((call_expression . (call_expression) @call . (call_suffix . (lambda_literal))) @call (#set! curried))
(value_argument name: (_) @argument.name value: _ @argument.value (#set! named)) @argument
(value_argument_label (simple_identifier) @reference (#set! skip))
(call_suffix (lambda_literal) @argument @argument.value . (#set! trailing))
(call_suffix name: (simple_identifier) @reference (#set! skip))
(statements (call_expression) @discard @discard.value . (_))
(statements (_) (call_expression) @discard @discard.value .)
(await_expression expr: (_) @await.value) @await

; Expressions that hand a value on
[(tuple_expression . value: (_) @pass.value .) (postfix_expression target: (_) @pass.value) (as_expression expr: (_) @pass.value)
 (try_expression expr: (_) @pass.value) (prefix_expression operation: "&" target: (_) @pass.value)
 (nil_coalescing_expression value: (_) @pass.value if_nil: (_) @pass.value)
 (ternary_expression if_true: (_) @pass.value if_false: (_) @pass.value)] @pass

(property_declaration value: (if_statement (statements . (_) @pass.value .)) @pass)

; Control flow
(do_statement (statements) @try.body (catch_block) @try.handler) @try
(do_statement (statements) . (catch_block) @_only . (#match? @_only "^[^{]*\\{\\s*\\}$") (#set! empty) (#set! comments)) @try
(if_statement . (_) @guard.condition) @guard
(if_statement (else) @guard.else) @guard
(guard_statement . (_) @guard.condition (else) @guard.else) @guard
(switch_statement (switch_entry) @switch.case (#set! breaks) (#set! blocks)) @switch
(control_transfer_statement "return") @return
(control_transfer_statement "break" (#set! breaks)) @exit
(control_transfer_statement "continue" (#set! again)) @exit
(control_transfer_statement (throw_keyword) (#set! throws)) @exit
(for_statement "await" (#set! endless)) @loop
(while_statement condition: (_) @_test (#match? @_test "^(true|!Task)") (#set! endless)) @loop
[(for_statement (statements) @loop.body) (while_statement (statements) @loop.body) (repeat_while_statement (statements) @loop.body)] @loop

(import_declaration (identifier) @import.module (#set! wildcard)) @import
