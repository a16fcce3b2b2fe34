[(identifier) (package_identifier)] @reference
((type_identifier) @reference (#set! type))

; Scopes and declarations
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case) (function_type) (method_spec)] @scope
; The fields of a struct that has no name, as in a table of test cases, hide no other names.
[(slice_type (struct_type) @scope) (array_type (struct_type) @scope) (implicit_length_array_type (struct_type) @scope)
 (map_type (struct_type) @scope) (pointer_type (struct_type) @scope) (channel_type (struct_type) @scope)
 (composite_literal (struct_type) @scope) (var_spec (struct_type) @scope) (parameter_declaration (struct_type) @scope)]
[(short_var_declaration left: (_) @declare.target.each right: (_) @declare.value.each)
 (var_spec name: (identifier) @declare.target type: (_)? @declare.type value: (_)? @declare.value.each)
 (const_spec name: (identifier) @declare.target value: (_)? @declare.value.each)
 (range_clause left: (_) @declare.target.each ":=" right: (_) @declare.elements)
 (receive_statement left: (_) @declare.target.each ":=" right: (_) @declare.value)
 (type_switch_statement alias: (_) @declare.target.each value: (_) @declare.value)
 (parameter_declaration name: (identifier)? @declare.target type: (_) @declare.type)
 (field_declaration name: (field_identifier) @declare.target type: (_) @declare.type)
 (type_alias name: (_) @declare.target type: (_) @declare.type)] @declare
(variadic_parameter_declaration name: (_)? @declare.target (#set! rest)) @declare
(range_clause left: (_) @assign.target.each "=") @assign
(receive_statement left: (_) @assign.target.each "=" right: (_) @assign.value) @assign
(assignment_statement left: (_) @assign.target.each right: (_) @assign.value.each) @assign
(assignment_statement operator: ["+=" "-=" "|="] (#set! updates)) @assign
[(inc_statement (_) @assign.target) (dec_statement (_) @assign.target)] @assign

; Functions and types
[(function_declaration name: (_) @function.name parameters: (_) @function.parameter.each body: (_)? @function.body)
 (func_literal parameters: (_) @function.parameter.each body: (_) @function.body)] @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @function.owner) @function.receiver)
  name: (_) @function.name parameters: (_) @function.parameter.each body: (_)? @function.body) @function
[(function_declaration result: [(type_identifier) (pointer_type) (qualified_type)] @function.type)
 (method_declaration result: [(type_identifier) (pointer_type) (qualified_type)] @function.type)] @function
[(function_declaration result: (parameter_list (parameter_declaration type: (_) @function.type)))
 (method_declaration result: (parameter_list (parameter_declaration type: (_) @function.type)))] @function
(return_statement (_) @return.value.each) @return
(type_spec name: (_) @class.name) @class
(type_spec type: (struct_type (_ (field_declaration !name type: (_) @class.base)))) @class

; Literals and members
(composite_literal type: (_) @object.type) @object
(composite_literal type: [(slice_type) (array_type)] body: (_) @list.item.each) @list
(keyed_element . (literal_element [(identifier) (interpreted_string_literal)] @property.name) (literal_element) @property.value) @property
(composite_literal type: (map_type) body: (_ (keyed_element . (literal_element (identifier))) @property) (#set! computed))
(selector_expression operand: (_) @member.object field: (_) @member.name) @member
(qualified_type package: (_) @member.object @reference name: (_) @member.name (#set! type)) @member
(index_expression operand: (_) @member.object index: (_) @member.index) @member
(unary_expression operator: "<-" operand: (_) @member.object) @member @await @await.value

; Calls. `go f(x)` and `defer f(x)` hand `f` and `x` to a keyword that a library model describes.
(call_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call
(go_statement (call_expression function: (_) @call.argument arguments: (_) @call.argument.each) @call (#set! keyword go))
(defer_statement (call_expression function: (_) @call.argument arguments: (_) @call.argument.each) @call (#set! keyword defer))
(expression_statement [(call_expression) (parenthesized_expression)] @discard.value) @discard
(send_statement channel: (_) @call.receiver value: (_) @call.argument (#set! keyword "<-")) @call
(variadic_argument (_) @spread.value) @spread

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (pointer_type (_) @pass.value) (generic_type type: (_) @pass.value)
 (unary_expression operator: ["&" "*"] operand: (_) @pass.value) (type_assertion_expression operand: (_) @pass.value)
 (slice_expression operand: (_) @pass.value)] @pass
(unary_expression operator: "&" (#set! address)) @pass

; Control flow
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
([(expression_switch_statement value: (_)? @switch.subject [(expression_case value: (_) @switch.value.each) (default_case) @switch.default] @switch.case)
  (type_switch_statement [(type_case) (default_case) @switch.default] @switch.case)] @switch
 (#set! breaks))
(select_statement (#set! breaks) (#set! blocks)) @switch @switch.case.each
(for_statement body: (_) @loop.body) @loop
(for_statement (for_clause condition: (_)? @loop.condition update: (_)? @loop.update)) @loop
(for_statement . [(binary_expression) (unary_expression) (identifier) (selector_expression) (call_expression) (true)] @loop.condition) @loop
(for_statement . (block) (#set! endless)) @loop
(for_statement (range_clause right: (selector_expression field: (_) @_ticks)) (#eq? @_ticks "C") (#set! endless)) @loop
(labeled_statement label: (_) @target.name) @target
(return_statement) @return
(break_statement (label_name)? @exit.label (#set! breaks)) @exit
(continue_statement (label_name)? @exit.label (#set! again)) @exit
(goto_statement (label_name) @exit.label (#set! goes)) @exit
(expression_statement (call_expression function: (_) @_ends) (#match? @_ends "^(panic|os\\.Exit|\\w+\\.(Fatal|Panic)(f|ln)?|\\w+\\.FailNow)$") (#set! throws)) @exit
(unary_expression operator: "!" operand: (_) @test.operand (#set! not)) @test
(binary_expression left: (_) @test.operand operator: "&&" right: (_) @test.operand (#set! and)) @test
(binary_expression left: (_) @test.operand operator: "||" right: (_) @test.operand (#set! or)) @test
(binary_expression left: (_) @test.operand operator: "==" right: (_) @test.operand (#set! equal)) @test
(binary_expression left: (_) @test.operand operator: "!=" right: (_) @test.operand (#set! unequal)) @test
(for_statement (range_clause !left)) @await
; Neither a deadline nor a look that does not block waits for a goroutine.
((unary_expression operator: "<-" operand: (_) @_signal) @await (#match? @_signal "^\\(*time\\.|[cC]tx\\.Done\\(") (#set! skip))
(select_statement (communication_case (receive_statement right: (_) @await)) (default_case) (#set! skip))

(import_spec !name path: (_) @import.module (#set! local tail)) @import
(import_spec name: [(package_identifier) (blank_identifier)] @import.local path: (_) @import.module) @import
(import_spec name: (dot) path: (_) @import.module (#set! wildcard)) @import
