(namespace_definition name: (_) @label)
[(type_parameter_declaration (type_identifier) @open) (optional_type_parameter_declaration name: (_) @open)
 (variadic_type_parameter_declaration (type_identifier) @open)]
; A template may lend the members of its argument, as a smart pointer does.
(template_type name: (_) @open (#not-match? @open "^(vector|deque|list|queue|(unordered_)?(map|set))$"))
