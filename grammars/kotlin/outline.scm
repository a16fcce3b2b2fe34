[(line_comment) (multiline_comment)] @comment
((multiline_comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(modifiers (annotation) @decorator)
; The grammar takes some annotations of top-level declarations for expressions.
(source_file (prefix_expression . (annotation)) @decorator)

([(class_declaration (type_identifier) @symbol.name [(class_body) (enum_class_body)]? @symbol.body)
  (object_declaration (type_identifier) @symbol.name (class_body)? @symbol.body)] @symbol
 (#set! kind class) (#set! exported))
(class_declaration "interface" (#set! kind interface)) @symbol
(class_declaration "enum" (#set! kind enum)) @symbol
(companion_object (type_identifier)? @symbol.name (class_body)? @symbol.body (#set! kind class) (#set! name Companion) (#set! transparent)) @symbol
(enum_entry . (simple_identifier) @symbol.name (class_body) @symbol.body (#set! kind class)) @symbol
(type_alias (type_identifier) @symbol.name (#set! kind type) (#set! exported)) @symbol
(function_declaration (simple_identifier) @symbol.name . (function_value_parameters) (#set! kind function)) @symbol
(function_declaration [(user_type (type_identifier) @symbol.owner . (type_arguments)? .) (nullable_type (user_type . (type_identifier) @symbol.owner))] . (simple_identifier) . (function_value_parameters)) @symbol
([(secondary_constructor "constructor" @symbol.name "{"? @symbol.body) (anonymous_initializer "init" @symbol.name "{" @symbol.body)] @symbol
 (#set! kind constructor))
; The methods of an object expression are callbacks, named and classed by the call that takes it.
(object_literal (class_body [(function_declaration) (property_declaration)] @symbol) (#set! skip))

(property_declaration (variable_declaration . (simple_identifier) @symbol.name) (#set! kind variable) (#set! only nonlocal)) @symbol
(property_declaration (variable_declaration) "=" . (_) @symbol.value) @symbol
(property_declaration [(property_delegate) (getter) (setter)] @symbol.body) @symbol
([(class_body (property_declaration) @symbol) (enum_class_body (property_declaration) @symbol)] (#set! kind field))
(property_declaration (modifiers (property_modifier) @_const) (#eq? @_const "const") (#set! kind constant)) @symbol
(property_declaration (user_type . (type_identifier) @symbol.owner) . (variable_declaration)) @symbol
((property_declaration) @symbol . [(getter) (setter)] @symbol.to @symbol.body . [(getter) (setter)]? @symbol.to)

([(source_file [(function_declaration) (property_declaration)] @symbol) (class_body (function_declaration) @symbol)] (#set! exported))
([(class_declaration (modifiers (visibility_modifier) @_visibility)) (object_declaration (modifiers (visibility_modifier) @_visibility))
  (function_declaration (modifiers (visibility_modifier) @_visibility)) (type_alias (modifiers (visibility_modifier) @_visibility))
  (property_declaration (modifiers (visibility_modifier) @_visibility))] @symbol
 (#not-eq? @_visibility "public") (#set! exported false))

(function_declaration (modifiers (annotation) @_annotation)
  (#match? @_annotation "^@((Get|Post|Put|Patch|Delete|Request|Message)Mapping|\\w+Listener|\\w*(Event|Exception)Handler|Subscribe|JavascriptInterface)\\b")
  (#set! role event_handler)) @symbol
(function_declaration (modifiers (annotation) @_annotation) (#match? @_annotation "^@(Scheduled|Async)\\b") (#set! role task)) @symbol

(finally_block (#set! kind deferred_cleanup) (#set! name finally) (#set! transparent) (#set! minor)) @region
(call_expression . (_) @region.label (#match? @region.label "^(ProcessBuilder|Runtime\\.getRuntime\\(\\)\\.exec)$")
  (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor)) @region
