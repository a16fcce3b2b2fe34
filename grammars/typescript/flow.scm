((type_identifier) @reference (#set! type))
(type_query (identifier) @reference (#set! type) (#set! value))

[(required_parameter pattern: [(identifier) (object_pattern) (array_pattern) (rest_pattern)] @declare.target type: (_ (_) @declare.type)? value: (_)? @declare.value)
 (optional_parameter pattern: (_) @declare.target type: (_ (_) @declare.type)? value: (_)? @declare.value)
 (public_field_definition name: (_) @declare.target type: (_ (_) @declare.type)? value: (_)? @declare.value)
 (variable_declarator type: (_ (_) @declare.type))] @declare
([(required_parameter [(accessibility_modifier) "readonly"]) (optional_parameter [(accessibility_modifier) "readonly"])] @declare
 (#set! member))
[(function_declaration return_type: (_ (_) @function.type)) (method_definition return_type: (_ (_) @function.type))
 (arrow_function return_type: (_ (_) @function.type))] @function
(required_parameter pattern: (this)) @declare
(_ parameters: (formal_parameters . (required_parameter pattern: (this)) @function.receiver) body: (_)) @function

; The parameters of a signature name nothing outside of it.
[(function_signature) (method_signature) (abstract_method_signature) (function_type) (constructor_type)
 (call_signature) (construct_signature) (index_signature)] @scope

; Types stand for their values: an interface is an object whose fields hold the types of its members.
[(abstract_class_declaration name: (_) @class.name) (interface_declaration name: (_) @class.name)] @class
(_ (class_heritage (extends_clause value: (_) @class.base))) @class
(interface_declaration (extends_type_clause type: (_) @class.base)) @class
(interface_body (property_signature name: (_) @declare.target type: (_ (_) @declare.type)) @declare)
(object_type (property_signature name: (_) @property.name type: (_ (_) @property.value)) @property) @object
(type_alias_declaration name: (_) @declare.target value: (_) @declare.type) @declare
(enum_declaration name: (_) @declare.target) @declare
(nested_type_identifier module: (_) @member.object name: (_) @member.name) @member
(array_type (_) @list.item) @list
[(union_type) (intersection_type) (parenthesized_type) (readonly_type)] @pass @pass.value.each
(generic_type name: (_) @pass.value) @pass
(generic_type name: (_) @_name type_arguments: (_ . (_) @pass.value)
  (#any-of? @_name "Pick" "Omit" "Partial" "Required" "Readonly" "NonNullable" "Promise")) @pass

[(as_expression . (_) @pass.value) (satisfies_expression . (_) @pass.value) (non_null_expression (_) @pass.value)] @pass
(expression_statement [(as_expression) (satisfies_expression) (non_null_expression)] @discard.value) @discard

; The grammar takes `await f<T>(x)` for a call of `await f`.
(call_expression function: (await_expression)) @await @await.value
(call_expression function: (await_expression (_) @pass.value) @pass)
(call_expression function: (await_expression) @await (#set! skip))

(import_require_clause (identifier) @import.local source: (_) @import.module) @import
(export_statement "=" (_) @export.value (#set! all) (#set! default)) @export
