(identifier) @reference
((type_identifier) @reference (#set! type))
(this) @self
((super) @self (#set! base))
(package_declaration) @opaque

; Scopes and declarations
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block) (switch_rule)] @scope
(_ type: (_) @declare.type declarator: (variable_declarator name: (_) @declare.target value: (_)? @declare.value) @declare)
[(formal_parameter type: (_) @declare.type name: (_) @declare.target)
 (catch_formal_parameter name: (_) @declare.target)
 (resource type: (_) @declare.type name: (_) @declare.target value: (_) @declare.value)
 (enhanced_for_statement type: (_) @declare.type name: (_) @declare.target value: (_) @declare.elements)
 (instanceof_expression left: (_) @declare.value right: (_) @declare.type name: (_) @declare.target)
 (type_pattern . (_) @declare.type (identifier) @declare.target)
 (record_pattern_component (identifier) @declare.target .)] @declare
(try_with_resources_statement resources: (_ (resource name: (_)) @declare) body: (_) @declare.closedBy)
(spread_parameter (variable_declarator name: (_) @declare.target) (#set! rest)) @declare
(enum_constant name: (_) @declare.target (#set! static)) @declare
([(field_declaration (modifiers "static") declarator: (_) @declare) (constant_declaration declarator: (_) @declare)] (#set! static))
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign
(update_expression (_) @assign.target) @assign

; Functions
(method_declaration type: (_) @function.type name: (_) @function.name parameters: (_) @function.parameter.each body: (_)? @function.body) @function
(method_declaration (modifiers "static") (#set! static)) @function
(constructor_declaration name: (_) @function.name parameters: (_) @function.parameter.each body: (_) @function.body (#set! constructor)) @function
(record_declaration parameters: (_ "(" @function.name) @function @function.parameter.each (#set! constructor) (#set! unlisted))
(record_declaration parameters: (_ (formal_parameter) @declare) (#set! member))
([(static_initializer (block) @function) (compact_constructor_declaration body: (_) @function) (class_body (block) @function)] (#set! unlisted))
(lambda_expression parameters: [(identifier) @function.parameter (formal_parameters) @function.parameter.each (inferred_parameters) @function.parameter.each]
  body: (_) @function.body @function.result) @function
(return_statement (_) @return.value) @return

; Types
[(class_declaration name: (_) @class.name) (record_declaration name: (_) @class.name) (interface_declaration name: (_) @class.name)
 (enum_declaration name: (_) @class.name) (annotation_type_declaration name: (_) @class.name)
 (class_declaration superclass: (_ (_) @class.base))] @class
(enum_constant body: (_) @class)
(generic_type . (_) @pass.value) @pass
(_ type: (generic_type . (_) @_collection (type_arguments (_) @list.item .)) @list declarator: (_)
  (#match? @_collection "(List|Set|Queue|Deque|Map|Collection)$"))
(_ type: (generic_type . (_) @_collection) @pass declarator: (_) (#match? @_collection "(List|Set|Queue|Deque|Map|Collection)$") (#set! skip))
(array_type element: (_) @list.item) @list
(scoped_type_identifier . (_) @member.object (type_identifier) @member.name .) @member

; An anonymous class is an object whose properties are its methods.
(object_creation_expression type: (_) @object.type (class_body)) @object
(object_creation_expression (class_body) (#set! skip)) @call
(object_creation_expression (class_body (method_declaration name: (_) @property.name) @property @property.value @function) (#set! method) (#set! scope own))

; Members and calls
(array_initializer) @list @list.item.each
[(field_access object: (_) @member.object field: (identifier) @member.name)
 (array_access array: (_) @member.object index: (_) @member.index)
 (method_reference . (_) @member.object (identifier) @member.name .)] @member
(method_invocation !object name: (_) @call.callee arguments: (_) @call.argument.each) @call
(method_invocation !object name: (_) @reference (#set! method))
(method_invocation object: (_) @call.receiver name: (_) @call.name arguments: (_) @call.argument.each) @call
(object_creation_expression type: (_) @call.callee arguments: (_) @call.argument.each (#set! prefix "new ")) @call
(explicit_constructor_invocation constructor: (_) @call.callee arguments: (_) @call.argument.each) @call
(element_value_pair key: (_) @argument.name value: (_) @argument.value) @argument
(expression_statement (method_invocation) @discard.value) @discard

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (cast_expression value: (_) @pass.value) (array_creation_expression value: (_) @pass.value)
 (ternary_expression consequence: (_) @pass.value alternative: (_) @pass.value)] @pass

; Control flow
(_ body: (_) @try.body (catch_clause (_ name: (_) @_error) body: (_) @try.handler) (#not-match? @_error "^(ignore|expected|unused|_$)")) @try
; Such a name says that the handler is empty on purpose, so it counts as part of the handler.
(_ body: (_) @try.body (catch_clause (_ name: (_) @_error)) @try.handler (#match? @_error "^(ignore|expected|unused|_$)")) @try
(_ body: (_) @try.body (finally_clause) @try.finally) @try
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
(ternary_expression condition: (_) @guard.condition alternative: (_) @guard.else) @guard
(switch_expression body: (_) @switch.case.each (#set! breaks)) @switch
(switch_expression body: (_ (switch_block_statement_group)) (#set! falls)) @switch
(switch_expression body: (_ (_ (switch_label "default" @switch.default)))) @switch
[(for_statement condition: (_)? @loop.condition body: (_) @loop.body) (enhanced_for_statement body: (_) @loop.body)
 (while_statement condition: (_) @loop.condition body: (_) @loop.body)] @loop
(do_statement body: (_) @loop.body condition: (_) @loop.condition (#set! last)) @loop
(labeled_statement . (identifier) @target.name) @target
(return_statement) @return
(break_statement (identifier)? @exit.label (#set! breaks)) @exit
(continue_statement (identifier)? @exit.label (#set! again)) @exit
(throw_statement (#set! throws)) @exit
(unary_expression operator: "!" operand: (_) @test.operand (#set! not)) @test
(binary_expression left: (_) @test.operand operator: "&&" right: (_) @test.operand (#set! and)) @test
(binary_expression left: (_) @test.operand operator: "||" right: (_) @test.operand (#set! or)) @test
(binary_expression left: (_) @test.operand operator: "==" right: (_) @test.operand (#set! equal)) @test
(binary_expression left: (_) @test.operand operator: "!=" right: (_) @test.operand (#set! unequal)) @test

(import_declaration (scoped_identifier scope: (_) @import.module name: (_) @import.name @import.local) . (#set! qualified)) @import
(import_declaration (_) @import.module . (asterisk) (#set! wildcard) (#set! qualified)) @import
; A file is imported as the public type that it is named after.
(program (_ (modifiers "public") name: (_) body: (_)) @export @export.value (#set! all) (#set! default))
