[(comment) (multiline_comment)] @comment
((comment) @comment (#match? @comment "^///") (#set! doc))
((multiline_comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(modifiers (attribute) @decorator)

(class_declaration declaration_kind: ["class" "actor"] name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
(class_declaration declaration_kind: "struct" name: (_) @symbol.name body: (_) @symbol.body (#set! kind struct)) @symbol
(class_declaration declaration_kind: "enum" name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(protocol_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind interface)) @symbol
([(typealias_declaration name: (type_identifier) @symbol.name) (associatedtype_declaration name: (type_identifier) @symbol.name)] @symbol
 (#set! kind type))
; Functions are found by their keyword, since naming their node type makes the query slow to compile.
(_ "func" name: (simple_identifier) @symbol.name (#set! kind function)) @symbol
((_ "func" name: _ @symbol.name) @symbol
 (#match? @symbol.name "^[^\\w\\s`]+$") (#not-match? @symbol.name "^[(\\[]") (#set! kind function))
(init_declaration "init" @symbol.name (#set! kind constructor)) @symbol
(deinit_declaration "deinit" @symbol.name (#set! kind destructor) (#set! role deferred_cleanup)) @symbol
(subscript_declaration "subscript" @symbol.name (computed_property) @symbol.body (#set! kind method)) @symbol

(property_declaration name: (pattern bound_identifier: (_) @symbol.name) (#set! kind variable) (#set! only nonlocal)) @symbol
(property_declaration name: (pattern bound_identifier: (_)) value: _ @symbol.value) @symbol
(property_declaration [(computed_property) (willset_didset_block)] @symbol.body) @symbol
(protocol_property_declaration name: (pattern bound_identifier: (_) @symbol.name) (#set! kind property)) @symbol
(class_declaration body: (_ (property_declaration name: (pattern bound_identifier: (_))) @symbol) (#set! kind property))

; An extension is a region, so that its type keeps the plain name. What it holds is owned by the type.
(class_declaration declaration_kind: "extension" name: (_) @region.heading (inheritance_specifier)* @region.heading
  (#set! kind extension) (#set! prefix "extension ") (#set! transparent)) @region
(class_declaration declaration_kind: "extension" name: (_) @symbol.owner
  body: (_ [(function_declaration) (init_declaration) (subscript_declaration) (typealias_declaration) (class_declaration)
            (property_declaration name: (pattern bound_identifier: (_)))] @symbol))

((_ (modifiers (visibility_modifier) @_visibility)
    ["class" "actor" "struct" "enum" "protocol" "typealias" "func" "init" "subscript" (value_binding_pattern)]) @symbol
 (#any-of? @_visibility "public" "open") (#set! exported))
(_ (modifiers (attribute) @_attribute) "func" (#eq? @_attribute "@IBAction") (#set! role event_handler)) @symbol
(call_expression . (navigation_expression suffix: (_ suffix: (_) @_method)) @region.label
  (#eq? @_method "deallocate") (#set! kind raw_free) (#set! role unsafe_boundary) (#set! minor)) @region
(call_expression . (simple_identifier) @region.label
  (#any-of? @region.label "unsafeBitCast" "unsafeDowncast" "free") (#set! kind unsafe_call) (#set! role unsafe_boundary) (#set! minor)) @region
(call_expression . (simple_identifier) @region.label
  (#eq? @region.label "Process") (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor)) @region
