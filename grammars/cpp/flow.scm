(namespace_identifier) @reference
(field_initializer (field_identifier) @reference)
(this) @self

; Scopes and declarations
[(for_range_loop) (catch_clause) (if_statement) (while_statement) (switch_statement)] @scope
[(declaration type: (_) @declare.type declarator: (reference_declarator) @declare.target)
 (declaration type: (_) @declare.type declarator: (_) @declare.target value: (_) @declare.value)
 (field_declaration default_value: (_) @declare.value)
 (parameter_declaration type: (_) @declare.type declarator: (reference_declarator) @declare.target)
 (optional_parameter_declaration type: (_) @declare.type declarator: (_) @declare.target default_value: (_) @declare.value)
 (for_range_loop type: (_) @declare.type declarator: (_) @declare.target right: (_) @declare.elements)
 (catch_clause parameters: (_ (parameter_declaration declarator: (_) @declare.target)))
 (alias_declaration name: (_) @declare.target type: (_) @declare.type)] @declare
([(alias_declaration) (type_definition)] @declare (#set! alias))
(variadic_parameter_declaration declarator: (_) @declare.target (#set! rest)) @declare
([(field_declaration (storage_class_specifier) @_static) @declare (function_definition (storage_class_specifier) @_static) @function]
 (#eq? @_static "static") (#set! static))
([(parameter_declaration declarator: (reference_declarator)) (optional_parameter_declaration declarator: (reference_declarator))
  (variadic_parameter_declaration declarator: (reference_declarator))
  (init_declarator declarator: (reference_declarator)) (for_range_loop declarator: (reference_declarator))] @declare
 (#set! outlives) (#set! reference))
([(parameter_declaration (type_qualifier) @_const declarator: (reference_declarator))
  (optional_parameter_declaration (type_qualifier) @_const declarator: (reference_declarator))] @declare
 (#eq? @_const "const") (#set! constant))
[(reference_declarator (_) @pass.value) (variadic_declarator (_) @pass.value)] @pass
(structured_binding_declarator) @list @list.item.each
(field_initializer (field_identifier) @assign.target [(argument_list . (_) @assign.value) (initializer_list . (_) @assign.value)]) @assign

; Functions, and how a lambda takes what it uses
(function_definition !type declarator: (function_declarator declarator: (_) @_name) (#not-match? @_name "~|^[A-Z][A-Z0-9_]{3,}$") (#set! constructor)) @function
[(lambda_expression body: (_) @function.body) (function_definition (field_initializer_list) @function.body)] @function
(lambda_expression declarator: (_ parameters: (_) @function.parameter.each)) @function
((lambda_expression captures: (_ (lambda_default_capture) @_default)) @function @function.reference (#eq? @_default "&"))
((lambda_expression captures: (_ (lambda_default_capture) @_default)) @function @function.copy (#eq? @_default "="))
(lambda_expression captures: (_ [(identifier) (pointer_expression operator: "*") (assignment_expression left: (identifier))] @function.copy)) @function
(lambda_expression captures: (_ [(this) (pointer_expression operator: "&") (assignment_expression left: (pointer_expression))] @function.reference)) @function
(lambda_expression captures: (_ (assignment_expression right: (subscript_expression indices: (_) @function.copy)))) @function
(lambda_capture_specifier (assignment_expression left: (_) @declare.target right: (_) @declare.value) @declare)
(lambda_capture_specifier (assignment_expression) @assign (#set! skip))
(co_return_statement (_) @return.value) @return

; Types and names. Of `a::b::c` only `b::c` is followed, since namespaces are not values.
(class_specifier name: (_)? @class.declarator body: (_)) @class
(_ (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @class.base) body: (_)) @class
(qualified_identifier scope: (_) @member.object name: [
  (identifier) @member.name (type_identifier) @member.name (destructor_name) @member.name (operator_name) @member.name
  (operator_cast) @member.name (template_function name: (_) @member.name) (template_type name: (_) @member.name)]) @member
[(qualified_identifier scope: (_) @pass.object name: (qualified_identifier) @pass.value) (qualified_identifier !scope name: (_) @pass.value)
 (template_function name: (_) @pass.value) (template_type name: (_) @pass.value) (type_descriptor type: (_) @pass.value)] @pass
(qualified_identifier name: (template_type name: (_) @_pointer arguments: (_ . (_) @pass.value))
  (#any-of? @_pointer "unique_ptr" "shared_ptr" "optional")) @pass
(qualified_identifier name: (template_type name: (_) @_container arguments: (_ (_) @list.item .))
  (#match? @_container "^(vector|deque|list|queue|(unordered_)?(map|set))$")) @list
(qualified_identifier name: (template_type name: (_) @_name)
  (#match? @_name "^(unique_ptr|shared_ptr|optional|vector|deque|list|queue|(unordered_)?(map|set))$") (#set! skip)) @member
(field_expression argument: (_) @member.object field: [(template_method name: (_) @member.name) (destructor_name) @member.name]) @member

; Making an object is a call of its type, however it is written.
(new_expression type: (_) @call.callee arguments: (_)? @call.argument.each (#set! prefix "new ")) @call
(compound_literal_expression type: [(qualified_identifier) (type_identifier) (template_type)] @call.callee value: (_) @call @call.argument.each
  (#not-match? @call "^\\{\\s*\\."))
(declaration type: [(qualified_identifier) (type_identifier) (template_type)] @call.callee
  declarator: (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @call @call.argument.each)
  (#not-match? @call "^\\{\\s*\\."))
; In a function, `std::thread t(work, arg);` parses as a prototype.
(compound_statement (declaration type: [(qualified_identifier) (type_identifier) (template_type)] @call.callee
  declarator: (function_declarator declarator: (identifier) parameters: (_ (_)) @call @call.argument.each)))
(compound_statement (declaration declarator: (function_declarator declarator: (identifier) parameters: (_ (_)) @declare.value)) @declare)
(compound_statement (declaration declarator: (function_declarator declarator: (identifier)
  parameters: (_ (parameter_declaration type: (type_identifier) @reference !declarator)))) (#set! type false))
(qualified_identifier name: (template_function name: (_) @_make arguments: (_ . (_) @pass.value))
  (#any-of? @_make "make_unique" "make_shared")) @pass
(qualified_identifier name: (template_function name: (_) @_make) (#any-of? @_make "make_unique" "make_shared") (#set! skip)) @member
(call_expression function: (_) @_make (#match? @_make "^(std::)?make_(unique|shared)<") (#set! constructs)) @call
(call_expression function: (_) @_cast arguments: (_ . (_) @pass.value .) (#match? @_cast "^(std::(move|forward<.*)|\\w+_cast<.*)$")) @pass
(call_expression function: (_) @_cast arguments: (_ . (_) .) (#match? @_cast "^(std::(move|forward<.*)|\\w+_cast<.*)$") (#set! skip)) @call
(co_await_expression argument: (_) @await.value) @await
(parameter_pack_expansion pattern: (_) @spread.value) @spread

(try_statement body: (_) @try.body (catch_clause body: (_) @try.handler)) @try
(for_range_loop body: (_) @loop.body) @loop
(throw_statement (#set! throws)) @exit

(using_declaration "namespace" (_) @import.module (#set! wildcard)) @import
(namespace_alias_definition name: (_) @import.local (_) @import.module .) @import
