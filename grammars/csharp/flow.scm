(identifier) @reference
(_ type: (identifier) @reference (#set! type))
(type_argument_list (identifier) @reference (#set! type))
("this" @self)
("base" @self (#set! base))
[(namespace_declaration name: (_) @opaque) (file_scoped_namespace_declaration name: (_) @opaque)]

; Scopes and declarations
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (fixed_statement) (switch_body) (switch_expression_arm)] @scope
(variable_declaration type: (_) @declare.type (variable_declarator . [name: (identifier) (tuple_pattern)] @declare.target) @declare)
(variable_declarator "=" . (_) @declare.value) @declare
[(parameter type: (_)? @declare.type name: (_) @declare.target)
 (foreach_statement type: (_)? @declare.type left: (_) @declare.target right: (_) @declare.elements)
 (catch_declaration type: (_) @declare.type name: (_) @declare.target)
 (declaration_expression type: (_) @declare.type name: (_) @declare.target)
 (declaration_pattern type: (_) @declare.type name: (_) @declare.target)
 (recursive_pattern name: (_) @declare.target)
 (from_clause name: (_) @declare.target (_) @declare.elements .)
 (let_clause . (identifier) @declare.target (_) @declare.value .)
 (property_declaration type: (_) @declare.type name: (_) @declare.target value: (_)? @declare.value)
 (event_declaration name: (_) @declare.target)
 (enum_member_declaration name: (_) @declare.target)] @declare
(using_statement (variable_declaration (variable_declarator) @declare)) @declare.closedBy
(_ (local_declaration_statement "using" (variable_declaration (variable_declarator) @declare))) @declare.closedBy
(is_pattern_expression expression: (_) @declare.value pattern: (declaration_pattern) @declare)
(parameter_list name: (identifier) @declare @declare.target (#set! rest))
(tuple_pattern) @list @list.item.each
([(field_declaration (modifier) @_static (variable_declaration (variable_declarator) @declare))
  (event_field_declaration (modifier) @_static (variable_declaration (variable_declarator) @declare))
  (property_declaration (modifier) @_static) @declare
  (method_declaration (modifier) @_static) @function]
 (#any-of? @_static "static" "const") (#set! static))
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign

; Functions
[(method_declaration returns: (_) @function.type name: (_) @function.name body: (_)? @function.body)
 (local_function_statement type: (_) @function.type name: (_) @function.name body: (_)? @function.body)
 (operator_declaration body: (_)? @function.body) (conversion_operator_declaration body: (_)? @function.body)
 (destructor_declaration body: (_)? @function.body)
 (lambda_expression body: (_) @function.body @function.result)
 (lambda_expression parameters: (implicit_parameter) @function.parameter)
 (anonymous_method_expression (block) @function.body)] @function
(constructor_declaration name: (_) @function.name body: (_)? @function.body (#set! constructor)) @function
(_ parameters: (parameter_list [(parameter) name: (identifier)] @function.parameter) body: (_)) @function
(anonymous_method_expression parameters: (_ (parameter) @function.parameter)) @function
(_ body: (arrow_expression_clause (_) @function.result)) @function
([(method_declaration (modifier) @_async) (local_function_statement (modifier) @_async) (lambda_expression (modifier) @_async)
  (anonymous_method_expression (modifier) @_async)] @function
 (#eq? @_async "async") (#set! async))
(accessor_declaration body: (_) (#set! unlisted)) @function
(accessor_declaration name: ["set" "init" "add" "remove"] body: (_) (#set! implicit value)) @function
(property_declaration name: (_) @function.sets accessors: (_ (accessor_declaration name: ["set" "init"] body: (_)) @function))
(property_declaration name: (_) @function.name accessors: (_ (accessor_declaration name: "get" body: (_)) @function) (#set! getter))
([(delegate_declaration) (indexer_declaration)] @scope)
(return_statement (_) @return.value) @return

; Types. A primary constructor's parameters are members.
[(class_declaration name: (_) @class.name) (struct_declaration name: (_) @class.name) (record_declaration name: (_) @class.name)
 (interface_declaration name: (_) @class.name) (enum_declaration name: (_) @class.name)
 (class_declaration (base_list . (_) @class.base))] @class
([(class_declaration (parameter_list "(" @function.name) @function @function.parameter.each)
  (struct_declaration (parameter_list "(" @function.name) @function @function.parameter.each)
  (record_declaration (parameter_list "(" @function.name) @function @function.parameter.each)]
 (#set! constructor) (#set! unlisted))
([(class_declaration (parameter_list (parameter) @declare)) (struct_declaration (parameter_list (parameter) @declare))
  (record_declaration (parameter_list (parameter) @declare))]
 (#set! member))
[(generic_name . (identifier) @pass.value) (nullable_type type: (_) @pass.value) (arrow_expression_clause (_) @pass.value)] @pass
(variable_declaration type: (generic_name . (identifier) @_collection (type_argument_list (_) @list.item .)) @list
  (#match? @_collection "(List|Set|Queue|Bag|Dictionary|Collection|Enumerable)$"))
(variable_declaration type: (generic_name . (identifier) @_collection) @pass
  (#match? @_collection "(List|Set|Queue|Bag|Dictionary|Collection|Enumerable)$") (#set! skip))
(array_type type: (_) @list.item) @list

; Literals and members
[(member_access_expression expression: _ @member.object name: [(identifier) @member.name (generic_name . (identifier) @member.name)])
 (conditional_access_expression condition: (_) @member.object
   (member_binding_expression name: [(identifier) @member.name (generic_name . (identifier) @member.name)]))
 (qualified_name qualifier: (_) @member.object name: [(identifier) @member.name (generic_name . (identifier) @member.name)])
 (element_access_expression expression: _ @member.object subscript: (_ . (_) @member.index))] @member
(object_creation_expression type: (_) @object.type initializer: (initializer_expression (assignment_expression)) @object (#set! assigns))
(initializer_expression (assignment_expression left: (identifier) @property.name right: (_) @property.value) @property)
(initializer_expression (assignment_expression left: (identifier)) @assign (#set! skip))
(element_binding_expression) @list @list.item.each

; Calls. `+=` on an event calls its `add` accessor.
(invocation_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call
(object_creation_expression type: (_) @call.callee arguments: (_)? @call.argument.each (#set! prefix "new ")) @call
(variable_declaration type: (_) @call.callee
  (variable_declarator (implicit_object_creation_expression (argument_list) @call.argument.each) @call) (#set! prefix "new "))
(object_creation_expression initializer: (initializer_expression (assignment_expression)) @call.argument) @call
(object_creation_expression initializer: (initializer_expression (assignment_expression)) @argument @argument.value (#set! name "{}"))
(constructor_initializer ["this" "base"] @call.callee (argument_list) @call.argument.each) @call
(argument name: (_) @argument.name (_) @argument.value .) @argument
(argument ["ref" "out" "in"] (_) @pass.value) @pass
(assignment_expression left: (_) @call.receiver operator: "+=" right: [(lambda_expression) (anonymous_method_expression)] @call.argument
  (#set! keyword add)) @call
(assignment_expression left: (_) @call.receiver operator: "+=" right: [(identifier) (member_access_expression) (object_creation_expression)] @call.argument
  (#match? @call.receiver "(^|\\.)[A-Z]\\w*$") (#match? @call.argument "^(this\\.)?[A-Z]\\w*$|^\\w+_\\w+$|[hH]andler|^new \\w*Handler") (#set! keyword add)) @call
(assignment_expression left: (_) @call.receiver operator: "-=" right: [(identifier) (member_access_expression) (object_creation_expression)] @call.argument
  (#match? @call.receiver "(^|\\.)[A-Z]\\w*$") (#match? @call.argument "^(this\\.)?[A-Z]\\w*$|^\\w+_\\w+$|[hH]andler|^new \\w*Handler") (#set! keyword remove)) @call
(assignment_expression operator: "+=" right: [(lambda_expression) (anonymous_method_expression)] (#set! skip)) @assign
(assignment_expression left: (_) @_event operator: ["+=" "-="] right: (_) @_handler
  (#match? @_event "(^|\\.)[A-Z]\\w*$") (#match? @_handler "^(this\\.)?[A-Z]\\w*$|^\\w+_\\w+$|[hH]andler|^new \\w*Handler") (#set! skip)) @assign
(await_expression (_) @await.value) @await
(expression_statement (invocation_expression) @discard.value) @discard

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (cast_expression value: (_) @pass.value) (as_expression left: (_) @pass.value)
 (postfix_unary_expression (_) @pass.value "!") (binary_expression left: (_) @pass.value operator: "??" right: (_) @pass.value)
 (conditional_expression consequence: (_) @pass.value alternative: (_) @pass.value)] @pass

; Control flow
(try_statement body: (_) @try.body (catch_clause body: (_) @try.handler)? (finally_clause)? @try.finally) @try
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
(conditional_expression condition: (_) @guard.condition alternative: (_) @guard.else) @guard
(switch_statement body: (_) @switch.case.each (#set! falls) (#set! breaks)) @switch
(switch_statement body: (_ (switch_section "default" @switch.default))) @switch
[(for_statement condition: (_)? @loop.condition body: (_) @loop.body) (foreach_statement body: (_) @loop.body)
 (while_statement condition: (_) @loop.condition body: (_) @loop.body)] @loop
(do_statement body: (_) @loop.body condition: (_) @loop.condition (#set! last)) @loop
(return_statement) @return
(break_statement (#set! breaks)) @exit
(continue_statement (#set! again)) @exit
(throw_statement (#set! throws)) @exit
(prefix_unary_expression "!" (_) @test.operand (#set! not)) @test
(binary_expression left: (_) @test.operand operator: "&&" right: (_) @test.operand (#set! and)) @test
(binary_expression left: (_) @test.operand operator: "||" right: (_) @test.operand (#set! or)) @test
(binary_expression left: (_) @test.operand operator: "==" right: (_) @test.operand (#set! equal)) @test
(binary_expression left: (_) @test.operand operator: "!=" right: (_) @test.operand (#set! unequal)) @test

(using_directive !name (_) @import.module . (#set! wildcard)) @import
(using_directive name: (_) @import.local (_) @import.module . (#set! qualified)) @import
(using_directive "static" (#set! qualified)) @import
