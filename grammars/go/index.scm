[(label_name) (package_clause)] @label
(method_spec name: (_) @label)
(type_assertion_expression type: (_) @pass.type) @pass
(type_parameter_list (parameter_declaration name: (identifier) @open))
(method_declaration receiver: (_ (_ type: [(generic_type (type_arguments (_) @open)) (pointer_type (generic_type (type_arguments (_) @open)))])))

; Any type may fit an interface. Those of libraries are known by their names.
((type_identifier) @open (#any-of? @open "any" "error"))
((qualified_type name: (_) @open) @_type
 (#match? @_type "(er|ers|or|Interface|Context|Conn|Addr|File|FS|Hash|Value|Message|Error)$")
 (#not-match? @_type "^(strings|bytes|bufio|sync|time|os|log|json|httptest|reflect)\\.|^http\\.(Header|Server)$"))
