; A string in an annotation is a type.
([(type (string (string_content) @words))
  (type (_ (string (string_content) @words)))
  (type (_ (_ (string (string_content) @words))))]
 (#set! usage type))
(call function: (_) @_cast arguments: (_ . (string (string_content) @words)) (#match? @_cast "(^|\\.)cast$") (#set! usage type))
(keyword_argument name: (_) @_bound value: (string (string_content) @words) (#eq? @_bound "bound") (#set! usage type))
([(subscript value: (_) @_literal subscript: (string (string_content) @words))
  (generic_type . (_) @_literal (type_parameter (type (string (string_content) @words))))]
 (#match? @_literal "Literal$") (#set! skip))
([(assignment left: (identifier) @_all right: (_ (string (string_content) @words)))
  (augmented_assignment left: (identifier) @_all right: (_ (string (string_content) @words)))]
 (#eq? @_all "__all__") (#set! usage export))
(call function: (identifier) @_reflect arguments: (_ . (_) . (string (string_content) @words))
  (#any-of? @_reflect "getattr" "hasattr" "setattr") (#set! member))

; A generic type may be its argument in another form, as `Optional[T]` is.
([(generic_type . (identifier) @open) (type (subscript value: [(identifier) @open (attribute attribute: (_) @open)]))]
 (#not-match? @open "^([lL]ist|[dD]ict|[sS]et|[tT]uple)$"))
((identifier) @open (#any-of? @open "Any" "object" "Self" "type"))
(function_definition type_parameters: (_ (type . (_) @open)))
(class_definition type_parameters: (_ (type . (_) @open)))
