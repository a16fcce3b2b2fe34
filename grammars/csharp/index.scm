[(namespace_declaration name: (_) @label) (file_scoped_namespace_declaration name: (_) @label) (labeled_statement . (identifier) @label)]
([(class_declaration (base_list [(identifier) (generic_name) (qualified_name)] @class.implements))
  (struct_declaration (base_list [(identifier) (generic_name) (qualified_name)] @class.implements))
  (record_declaration (base_list [(identifier) (generic_name) (qualified_name)] @class.implements))
  (record_declaration (base_list (primary_constructor_base_type type: (_) @class.implements)))
  (interface_declaration (base_list [(identifier) (generic_name) (qualified_name)] @class.implements))] @class)
(using_directive "global" !name [(identifier) (qualified_name)] @package . (#set! opened))
[(cast_expression type: (_) @pass.type) (as_expression right: (_) @pass.type)] @pass
(attribute name: (_) @words (#set! usage call) (#set! suffix Attribute))
((comment) @words (#match? @words "cref=") (#set! usage doc) (#set! within "cref=\"(?<names>[\\w.]+)"))

(type_parameter name: (_) @open)
((identifier) @open (#any-of? @open "Object" "dynamic"))
