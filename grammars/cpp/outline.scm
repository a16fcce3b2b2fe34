(template_declaration parameters: (_) . (requires_clause)? . (_) @wrapper.inner .) @wrapper
(linkage_specification body: [(function_definition) (declaration)] @wrapper.inner) @wrapper
(friend_declaration (function_definition) @wrapper.inner) @wrapper
(friend_declaration (declaration) @symbol (#set! skip))

(namespace_definition name: (_) @symbol.name body: (_) @symbol.body (#set! kind namespace) (#set! transparent)) @symbol
(class_specifier name: (_) @symbol.declarator body: (_) @symbol.body (#set! kind class)) @symbol
(alias_declaration name: (_) @symbol.name (#set! kind type)) @symbol
(concept_definition name: (_) @symbol.name "=" @symbol.body (#set! kind type)) @symbol
(declaration declarator: [(reference_declarator) (qualified_identifier) (operator_cast)] @symbol.declarator) @symbol

; The methods that a class only declares
(field_declaration declarator: [(function_declarator declarator: (_) @_name) (_ (function_declarator declarator: (_) @_name))
                                (_ (_ (function_declarator declarator: (_) @_name)))] @symbol.declarator
  (#not-match? @_name "^\\(") (#set! kind function) (#set! flags declaration) (#set! forward)) @symbol
(declaration declarator: (operator_cast) (#set! kind function) (#set! flags declaration) (#set! forward)) @symbol
(field_declaration (storage_class_specifier) declarator: (field_identifier) @symbol.name default_value: (_) @symbol.value (#set! kind constant)) @symbol
(field_declaration_list (template_declaration [(function_definition) (declaration)] @symbol)
  (#set! exported false))
(field_declaration_list [(function_definition) (declaration)] @symbol (#set! exported false))

; Only constructors, destructors and conversions have no type.
([(function_definition !type declarator: (function_declarator declarator: (_) @_name))
  (declaration !type declarator: (function_declarator declarator: (_) @_name))] @symbol
 (#not-match? @_name "~") (#set! kind constructor))
([(function_definition declarator: (function_declarator declarator: (_) @_name))
  (declaration declarator: (function_declarator declarator: (_) @_name))] @symbol
 (#match? @_name "~") (#set! kind destructor) (#set! role deferred_cleanup))
; A macro that opens a function, as in `TEST(Pool, Grows) {…}`, is told from its like by its arguments.
(function_definition !type declarator: (function_declarator declarator: (identifier) @_name) @symbol.heading
  (#match? @_name "^[A-Z][A-Z0-9_]{3,}$") (#set! kind function) (#set! exported false)) @symbol

(delete_expression (_) @region.label (#set! prefix "delete ") (#set! kind raw_free) (#set! role unsafe_boundary) (#set! minor)) @region
(function_definition !body (#set! flags declaration)) @symbol
