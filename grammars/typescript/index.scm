(_ (class_heritage (implements_clause (_) @class.implements))) @class
(module name: (string) @words.module
  body: (_ [(interface_declaration name: (_) @words) (export_statement (interface_declaration name: (_) @words))]))
(as_expression (_) (_) @pass.type .) @pass

[(type_parameter name: (_) @open) (infer_type . (type_identifier) @open) (mapped_type_clause name: (_) @open)]
; A generic type may be its argument in another form, as `Partial<T>` is.
(generic_type name: [(type_identifier) @open (nested_type_identifier name: (_) @open)]
  (#not-match? @open "^(Readonly)?(Array|Map|Set)$|^Weak(Map|Set|Ref)$"))
((type_identifier) @open (#any-of? @open "Object" "Function"))

[(property_signature name: (property_identifier) @label) (enum_body name: (_) @label) (enum_assignment name: (_) @label)
 (object_type (method_signature name: (_) @label)) (predefined_type) @label]
