[(line_comment) (block_comment)] @comment
(line_comment outer: (_) (#set! doc)) @comment
(block_comment outer: (_) (#set! doc block)) @comment
(attribute_item) @decorator

([(function_item name: (_) @symbol.name) (function_signature_item name: (_) @symbol.name)] @symbol (#set! kind function))
(struct_item name: (_) @symbol.name body: (field_declaration_list)? @symbol.body (#set! kind struct)) @symbol
(enum_item name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(union_item name: (_) @symbol.name body: (_) @symbol.body (#set! kind union)) @symbol
(trait_item name: (_) @symbol.name body: (_) @symbol.body (#set! kind trait)) @symbol
([(type_item name: (_) @symbol.name) (associated_type name: (_) @symbol.name)] @symbol (#set! kind type))
(mod_item name: (_) @symbol.name body: (_)? @symbol.body (#set! kind module)) @symbol
(const_item name: (_) @symbol.name value: (_)? @symbol.value (#set! kind constant)) @symbol
(static_item name: (_) @symbol.name value: (_)? @symbol.value (#set! kind variable)) @symbol
(macro_definition name: (_) @symbol.name ["{" "(" "["] @symbol.body (#set! kind macro)) @symbol
([(function_item (visibility_modifier)) (function_signature_item (visibility_modifier)) (struct_item (visibility_modifier))
  (enum_item (visibility_modifier)) (union_item (visibility_modifier)) (trait_item (visibility_modifier))
  (type_item (visibility_modifier)) (mod_item (visibility_modifier)) (const_item (visibility_modifier))
  (static_item (visibility_modifier))] @symbol
 (#set! exported))

; An `impl` block is a region, so that its type keeps the plain name. What it holds is owned by the type.
(impl_item !trait type: (_) @region.name (#set! kind impl) (#set! prefix "impl ") (#set! transparent)) @region
(impl_item trait: (_) @region.heading type: (_) @region.heading (#set! kind impl) (#set! prefix "impl ") (#set! transparent)) @region
(impl_item
  type: [(type_identifier) @symbol.owner (scoped_type_identifier name: (_) @symbol.owner)
         (generic_type type: [(type_identifier) @symbol.owner (scoped_type_identifier name: (_) @symbol.owner)])
         (reference_type type: [(type_identifier) @symbol.owner (primitive_type) @symbol.owner (array_type) @symbol.owner
                                (generic_type type: [(type_identifier) @symbol.owner (_ name: (_) @symbol.owner)])
                                (scoped_type_identifier name: (_) @symbol.owner)])
         (dynamic_type trait: (_) @symbol.owner)
         (primitive_type) @symbol.owner (array_type) @symbol.owner (tuple_type) @symbol.owner (unit_type) @symbol.owner (pointer_type) @symbol.owner]
  body: (_ [(function_item) (const_item) (type_item)] @symbol))

(impl_item trait: (_) @_trait body: (_ (function_item) @symbol) (#match? @_trait "(^|::)Drop$") (#set! role deferred_cleanup))
(function_item (function_modifiers "unsafe") (#set! role unsafe_boundary) (#set! flags unsafe)) @symbol
(unsafe_block (#set! kind unsafe_block) (#set! role unsafe_boundary) (#set! name unsafe) (#set! transparent) (#set! minor)) @region
(call_expression function: (scoped_identifier) @region.label
  (#match? @region.label "(^|::)Command::new$") (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor)) @region

; The route attributes of Actix and Rocket
((attribute_item (attribute (identifier) @_verb arguments: (token_tree . (string_literal)))) . (attribute_item)* . (function_item) @symbol
 (#any-of? @_verb "get" "post" "put" "patch" "delete" "head" "options" "route") (#set! role event_handler))
