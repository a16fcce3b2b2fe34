((variable_name) @reference (#not-eq? @reference "$this"))
((variable_name) @self (#eq? @self "$this"))
(relative_scope) @self
((relative_scope) @self (#eq? @self "parent") (#set! base))

; A bare name refers to something only in these places.
[(function_call_expression function: (name) @reference) (scoped_call_expression scope: (name) @reference)
 (scoped_property_access_expression scope: (name) @reference) (class_constant_access_expression . (name) @reference)
 (object_creation_expression (name) @reference) (base_clause (name) @reference) (use_declaration (name) @reference)]
([(named_type (name) @reference) (class_interface_clause (name) @reference)] (#set! type))
(object_creation_expression . (name) @self (#any-of? @self "self" "static"))
(object_creation_expression . (name) @self (#eq? @self "parent") (#set! base))
(object_creation_expression . (name) @reference (#any-of? @reference "self" "static" "parent") (#set! skip))
(qualified_name prefix: (namespace_name) @member.object @reference (name) @member.name) @member
(qualified_name . (name) @pass.value @reference) @pass

; Assignment declares, in the whole function. A closure shares only what it names with `use`.
[(assignment_expression left: (_) @declare.target right: (_) @declare.value)
 (reference_assignment_expression left: (_) @declare.target right: (_) @declare.value)
 (augmented_assignment_expression left: (_) @declare.target right: (_) @declare.value)
 (static_variable_declaration name: (_) @declare.target value: (_)? @declare.value)
 (catch_clause name: (_) @declare.target)
 (foreach_statement . (_) @declare.elements . [(variable_name) (by_ref) (list_literal)] @declare.target)
 (foreach_statement . (_) @declare.elements . (pair (_) @declare.target))] @declare
(global_declaration) @outer @outer.name.each
(anonymous_function_use_clause [(variable_name) @outer.name (by_ref (variable_name) @outer.name)]) @outer

; Functions
[(function_definition name: (_) @function.name parameters: (_) @function.parameter.each return_type: (_)? @function.type body: (_) @function.body)
 (method_declaration name: (_) @function.name parameters: (_) @function.parameter.each return_type: (_)? @function.type body: (_)? @function.body)
 (anonymous_function parameters: (_) @function.parameter.each body: (_) @function.body)
 (arrow_function parameters: (_) @function.parameter.each body: (_) @function.body @function.result)] @function
(anonymous_function (anonymous_function_use_clause (by_ref) @function.reference)) @function
(method_declaration name: (_) @_name (#eq? @_name "__construct") (#set! constructor)) @function
(simple_parameter type: (_)? @declare.type name: (_) @declare.target default_value: (_)? @declare.value) @declare
(property_promotion_parameter type: (_)? @declare.type name: (variable_name (name) @declare.member) @declare.target) @declare
(variadic_parameter name: (_) @declare.target (#set! rest)) @declare
(return_statement (_) @return.value) @return

; Classes
([(class_declaration name: (_) @class.name) (interface_declaration name: (_) @class.name) (trait_declaration name: (_) @class.name)
  (enum_declaration name: (_) @class.name) (anonymous_class)] @class
 (#set! self "$this"))
[(class_declaration (base_clause (_) @class.base)) (interface_declaration (base_clause (_) @class.base))
 (anonymous_class (base_clause (_) @class.base)) (class_declaration body: (_ (use_declaration (name) @class.base)))] @class
(property_declaration type: (_)? @declare.type (property_element name: (variable_name (name) @declare.target) default_value: (_)? @declare.value) @declare)
(property_element name: (variable_name) @reference (#set! skip))

; Arrays and members
(array_creation_expression) @object
(array_element_initializer . [(string) (encapsed_string)] @property.name . (_) @property.value .) @property
(array_element_initializer . (_) @property.value .) @property
(list_literal) @list @list.item.each
(variadic_unpacking (_) @spread.value) @spread
[(member_access_expression object: (_) @member.object name: (name) @member.name)
 (nullsafe_member_access_expression object: (_) @member.object name: (name) @member.name)
 (scoped_property_access_expression scope: (_) @member.object name: (variable_name (name) @member.name))
 (subscript_expression . (_) @member.object . (_)? @member.index)] @member
(class_constant_access_expression . (_) @member.object (name) @member.name . (#set! type)) @member
(scoped_property_access_expression name: (variable_name) @reference (#set! skip))

; Calls
[(function_call_expression function: (_) @call.callee arguments: (_) @call.argument.each)
 (member_call_expression object: (_) @call.receiver name: (_) @call.name arguments: (_) @call.argument.each)
 (nullsafe_member_call_expression object: (_) @call.receiver name: (_) @call.name arguments: (_) @call.argument.each)
 (scoped_call_expression scope: (_) @call.receiver name: (_) @call.name arguments: (_) @call.argument.each)] @call
(object_creation_expression . [(name) (qualified_name) (variable_name)] @call.callee (arguments)? @call.argument.each (#set! prefix "new ")) @call
(argument name: (_) @argument.name (_) @argument.value .) @argument
(expression_statement (_) @discard.value) @discard

; `save(...)` and `$this->save(...)` are the function itself.
([(function_call_expression arguments: (_ (variadic_placeholder))) (member_call_expression arguments: (_ (variadic_placeholder)))
  (scoped_call_expression arguments: (_ (variadic_placeholder)))] @call
 (#set! skip))
(function_call_expression function: (_) @pass.value arguments: (_ (variadic_placeholder))) @pass
[(member_call_expression object: (_) @member.object name: (_) @member.name arguments: (_ (variadic_placeholder)))
 (scoped_call_expression scope: (_) @member.object name: (_) @member.name arguments: (_ (variadic_placeholder)))] @member

; Expressions that hand a value on
[(parenthesized_expression (_) @pass.value) (by_ref (_) @pass.value) (optional_type (_) @pass.value) (union_type (_) @pass.value)
 (conditional_expression body: (_)? @pass.value alternative: (_) @pass.value)
 (binary_expression left: (_) @pass.value operator: "??" right: (_) @pass.value)
 (object_creation_expression (anonymous_class) @pass.value)] @pass

; Control flow
(try_statement body: (_) @try.body (catch_clause body: (_) @try.handler)) @try
(if_statement condition: (_) @guard.condition) @guard
(if_statement alternative: (_) @guard.else) @guard
(switch_statement body: (_) @switch.case.each (#set! falls) (#set! breaks)) @switch
(return_statement) @return
(break_statement (#set! breaks)) @exit
(continue_statement (#set! again)) @exit
(throw_expression (#set! throws)) @exit
[(for_statement body: (_) @loop.body) (foreach_statement body: (_) @loop.body) (while_statement body: (_) @loop.body) (do_statement body: (_) @loop.body)] @loop

; Imports
(namespace_use_declaration
  (namespace_use_clause (qualified_name prefix: (namespace_name) @import.module (name) @import.name @import.local) !alias) @import)
(namespace_use_declaration
  (namespace_use_clause (qualified_name prefix: (namespace_name) @import.module (name) @import.name) alias: (_) @import.local) @import)
(namespace_use_declaration (namespace_use_clause . [(name) @import.module (qualified_name . (name) @import.module)] !alias) @import (#set! local tail))
(namespace_use_declaration (namespace_use_clause . [(name) @import.module (qualified_name . (name) @import.module)] alias: (_) @import.local) @import)
(namespace_use_declaration (namespace_name) @import.module
  body: (_ [(namespace_use_clause . (name) @import.name @import.local !alias)
            (namespace_use_clause . (name) @import.name alias: (_) @import.local)
            (namespace_use_clause (qualified_name prefix: (namespace_name) @import.module (name) @import.name @import.local) !alias)
            (namespace_use_clause (qualified_name prefix: (namespace_name) @import.module (name) @import.name) alias: (_) @import.local)] @import)
  (#set! separator "\\"))
(_ ["require" "require_once" "include" "include_once"]
  [[(string) (encapsed_string)] @import.module
   (binary_expression right: [(string) (encapsed_string)] @import.module)
   (parenthesized_expression [[(string) (encapsed_string)] @import.module (binary_expression right: [(string) (encapsed_string)] @import.module)])]
  (#set! wildcard)) @import
