(identifier) @reference

; Assignment declares, in the whole function.
(assignment left: (_) @declare.target type: (_)? @declare.type right: (_)? @declare.value) @declare
(augmented_assignment left: (_) @declare.target right: (_) @declare.value (#set! updates)) @declare
(named_expression name: (_) @declare.target value: (_) @declare.value (#set! scope function)) @declare
(as_pattern . (_) @declare.value alias: (_) @declare.target) @declare
(with_statement (with_clause (with_item value: (as_pattern) @declare)) body: (_) @declare.closedBy)
[(for_statement left: (_) @declare.target right: (_) @declare.elements)
 (for_in_clause left: (_) @declare.target right: (_) @declare.elements)] @declare
[(global_statement) (nonlocal_statement)] @outer @outer.name.each
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope @loop

; Functions
(function_definition name: (_) @function.name parameters: (_) @function.parameter.each return_type: (_)? @function.type body: (_) @function.body) @function
(function_definition "async" (#set! async)) @function
(lambda parameters: (_)? @function.parameter.each body: (_) @function.body @function.result) @function
(typed_parameter . (_) @declare.target type: (_) @declare.type) @declare
([(default_parameter name: (_) @declare.target value: (_) @declare.value)
  (typed_default_parameter name: (_) @declare.target type: (_) @declare.type value: (_) @declare.value)] @declare
 (#set! evaluated outside))
(decorated_definition (decorator (_) @function.decorator) definition: (function_definition) @function)
(return_statement (_) @return.value) @return

; Classes
((call function: (identifier) @_super) @self (#eq? @_super "super") (#set! base))
((call function: (identifier) @_super @reference) @call (#eq? @_super "super") (#set! skip))
(class_definition name: (_) @class.name) @class
(class_definition superclasses: (argument_list [(identifier) @class.base (attribute) @class.base (call) @class.base (subscript value: (_) @class.base)])) @class
(function_definition parameters: (parameters . (identifier) @function.receiver) (#any-of? @function.receiver "self" "cls")) @function
(function_definition name: (_) @_name (#eq? @_name "__init__") (#set! constructor)) @function
(decorated_definition (decorator (identifier) @_name) definition: (function_definition) @function
  (#any-of? @_name "property" "cached_property") (#set! getter))

; Collections and their patterns
[(list) (tuple) (set) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @list @list.item.each
[(list_comprehension body: (_) @list.item) (set_comprehension body: (_) @list.item) (generator_expression body: (_) @list.item)] @list
(dictionary_comprehension body: (pair value: (_) @list.item)) @list
(dictionary) @object
(pair key: (string) @property.name value: (_) @property.value) @property
(pair key: [(identifier) (attribute) (integer) (call)] value: (_) @property.value) @property
[(list_splat (_) @spread.value) (dictionary_splat (_) @spread.value)
 (list_splat_pattern (_) @spread.value) (dictionary_splat_pattern (_) @spread.value)] @spread
(attribute object: (_) @member.object attribute: (_) @member.name) @member
(subscript value: (_) @member.object subscript: (_) @member.index) @member

; Calls
(call function: (_) @call.callee arguments: [(argument_list) @call.argument.each (generator_expression) @call.argument]) @call
(keyword_argument name: (_) @argument.name value: (_) @argument.value) @argument
(await (_) @await.value) @await
(for_statement "async" right: (_) @await @await.value)
(expression_statement . (list_comprehension body: [(call) (parenthesized_expression)] @discard.value) .) @discard
(expression_statement . [(call) (boolean_operator) (conditional_expression) (parenthesized_expression)] @discard.value .) @discard

; Expressions that hand a value on
(parenthesized_expression (_) @pass.value) @pass
(type [(binary_operator left: (_) @pass.value operator: "|" right: (_) @pass.value) (union_type (_) @pass.value)] @pass)
(generic_type . (identifier) @_wrapper (type_parameter . (_) @pass.value) (#any-of? @_wrapper "Optional" "Final" "ClassVar" "Annotated")) @pass
(type (subscript value: (_) @_wrapper . subscript: (_) @pass.value) @pass (#match? @_wrapper "\\.(Optional|Final|ClassVar|Annotated)$"))
(type (subscript value: (_) @_wrapper) @member (#match? @_wrapper "\\.(Optional|Final|ClassVar|Annotated)$") (#set! skip))
(conditional_expression . (_) @pass.value (_) (_) @pass.value .) @pass
(boolean_operator left: (_) @pass.value right: (_) @pass.value) @pass

; Control flow
(try_statement body: (_) @try.body (else_clause)? @try.else (finally_clause)? @try.finally) @try
(try_statement (except_clause (block) @try.handler)) @try
(try_statement (except_clause . (block) @try.broad)) @try
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
(if_statement alternative: (elif_clause condition: (_) @guard.condition)) @guard
(conditional_expression . (_) @guard.then . (_) @guard.condition . (_) @guard.else) @guard
(match_statement body: (_) @switch.case.each) @switch
[(for_statement body: (_) @loop.body) (while_statement condition: (_) @loop.condition body: (_) @loop.body)] @loop
(generator_expression body: (_) . (for_in_clause right: (_) @loop.eager) (#set! lazy)) @loop
(return_statement) @return
(break_statement (#set! breaks)) @exit
(continue_statement (#set! again)) @exit
(raise_statement (#set! throws)) @exit
(not_operator argument: (_) @test.operand (#set! not)) @test
(boolean_operator left: (_) @test.operand operator: "and" right: (_) @test.operand (#set! and)) @test
(boolean_operator left: (_) @test.operand operator: "or" right: (_) @test.operand (#set! or)) @test
(comparison_operator . (_) @test.operand ["==" "is"] . (_) @test.operand . (#set! equal)) @test
(comparison_operator . (_) @test.operand ["!=" "is not"] . (_) @test.operand . (#set! unequal)) @test

; Imports
(import_statement name: (dotted_name) @import @import.module (#set! local head))
(import_statement name: (aliased_import name: (_) @import.module alias: (_) @import.local) @import)
(import_from_statement module_name: (_) @import.module
  name: [(dotted_name) @import.name @import.local (aliased_import name: (_) @import.name alias: (_) @import.local)] @import)
(import_from_statement module_name: (_) @import.module (wildcard_import) @import (#set! wildcard))
