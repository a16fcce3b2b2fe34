(namespace_definition name: (_) @package !body)
(namespace_definition name: (_) @label)
(_ (class_interface_clause (_) @class.implements)) @class
[(binary_expression (name) @words) (argument . (name) @words .) (return_statement (name) @words) (assignment_expression right: (name) @words)
 (array_element_initializer (name) @words) (attribute . (name) @words) (simple_parameter default_value: (name) @words)]
; `[$this, 'save']` is that method.
(array_creation_expression . (array_element_initializer . [(variable_name) (class_constant_access_expression)] .)
  . (array_element_initializer . [(string (string_content) @words) (encapsed_string (string_content) @words)] .) . (#set! member))
((comment) @words (#match? @words "^/\\*\\*") (#set! usage doc)
 (#set! within "@(?:param|return|var|throws|see)\\s+(?<names>[\\w|?<>\\[\\]:]+)"))

(named_type (name) @open (#any-of? @open "self" "static"))
(qualified_name prefix: (_) @label)
