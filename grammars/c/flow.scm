(identifier) @reference
((type_identifier) @reference (#set! type))

; Scopes and declarations
[(compound_statement) (for_statement) (parameter_list)] @scope
[(declaration) (parameter_declaration type: (primitive_type))] @declare
(declaration type: (_) @declare.type declarator: (init_declarator declarator: (_) @declare.target value: (_) @declare.value) @declare)
[(declaration type: (_) @declare.type
   declarator: [(identifier) (pointer_declarator) (array_declarator) (function_declarator)] @declare.target)
 (field_declaration type: (_) @declare.type declarator: (_) @declare.target)
 (parameter_declaration type: (_) @declare.type declarator: [(identifier) (pointer_declarator) (array_declarator) (function_declarator)] @declare.target)
 (type_definition type: (_) @declare.type declarator: (_) @declare.target)
 (preproc_def name: (_) @declare.target) (preproc_function_def name: (_) @declare.target)] @declare
(declaration (storage_class_specifier) @_static (#any-of? @_static "static" "extern" "thread_local") (#set! outlives)) @declare
(declaration (storage_class_specifier) @_static declarator: (init_declarator) @declare (#any-of? @_static "static" "thread_local") (#set! outlives))
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign
(update_expression argument: (_) @assign.target) @assign

; A declarator is the name inside it.
[(pointer_declarator declarator: (_) @pass.value) (array_declarator declarator: (_) @pass.value)
 (function_declarator declarator: (_) @pass.value)
 (parenthesized_declarator (_) @pass.value .) (attributed_declarator . (_) @pass.value)] @pass

; Functions
(function_definition type: (_)? @function.type declarator: (_) @function.declarator body: (_)? @function.body) @function
(function_definition declarator: [
  (function_declarator parameters: (_) @function.parameter.each)
  (_ (function_declarator parameters: (_) @function.parameter.each))
  (_ (_ (function_declarator parameters: (_) @function.parameter.each)))]) @function
(return_statement (_) @return.value) @return

; Types
[(struct_specifier name: (_)? @class.declarator body: (_)) (union_specifier name: (_)? @class.declarator body: (_))] @class
([(struct_specifier name: (_) @pass.value !body) (union_specifier name: (_) @pass.value !body)] @pass (#set! type))

; Literals and members
(initializer_list (initializer_pair)) @object
(declaration type: (_) @object.type declarator: (init_declarator value: (initializer_list (initializer_pair)) @object))
(initializer_pair designator: (field_designator (_) @property.name) value: (_) @property.value) @property
(init_declarator declarator: (array_declarator) value: (initializer_list) @list @list.item.each)
(field_expression argument: (_) @member.object field: (field_identifier) @member.name) @member
(field_expression operator: "->" field: (field_identifier) (#set! pointer)) @member
(subscript_expression argument: (_) @member.object) @member

; Calls
(call_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call
(expression_statement (call_expression) @discard.value) @discard

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (cast_expression value: (_) @pass.value) (pointer_expression argument: (_) @pass.value)
 (compound_literal_expression value: (_) @pass.value)
 (conditional_expression consequence: (_) @pass.value alternative: (_) @pass.value)] @pass
(pointer_expression operator: "&" (#set! address)) @pass

; Control flow
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
(conditional_expression condition: (_) @guard.condition alternative: (_) @guard.else) @guard
(switch_statement body: (_ (case_statement) @switch.case) (#set! falls) (#set! breaks)) @switch
(switch_statement body: (_ (case_statement "default" @switch.default))) @switch
[(for_statement condition: (_)? @loop.condition body: (_) @loop.body)
 (while_statement condition: (_) @loop.condition body: (_) @loop.body)] @loop
(do_statement body: (_) @loop.body condition: (_) @loop.condition (#set! last)) @loop
(labeled_statement label: (_) @target.name) @target
(return_statement) @return
(break_statement (#set! breaks)) @exit
(continue_statement (#set! again)) @exit
(goto_statement label: (_) @exit.label (#set! goes)) @exit
(unary_expression operator: "!" argument: (_) @test.operand (#set! not)) @test
(binary_expression left: (_) @test.operand operator: "&&" right: (_) @test.operand (#set! and)) @test
(binary_expression left: (_) @test.operand operator: "||" right: (_) @test.operand (#set! or)) @test
(binary_expression left: (_) @test.operand operator: "==" right: (_) @test.operand (#set! equal)) @test
(binary_expression left: (_) @test.operand operator: "!=" right: (_) @test.operand (#set! unequal)) @test

(preproc_include path: (_) @import.module (#set! wildcard) (#set! trim "<>")) @import
