(comment) @comment
((comment) @comment @comment.text (#match? @comment "^\\(\\*\\*[^*)]") (#set! doc block) (#set! trailing) (#set! trim "(*)"))

[(value_definition (let_binding) @wrapper.inner) (type_definition (type_binding) @wrapper.inner)
 (module_definition (module_binding) @wrapper.inner) (class_definition (class_binding) @wrapper.inner)] @wrapper

([(external [(value_name) (parenthesized_operator)] @symbol.name) (value_specification [(value_name) (parenthesized_operator)] @symbol.name)] @symbol (#set! kind function))
((value_specification type: (_) @_type) @symbol (#not-match? @_type "->") (#set! kind constant))

(type_binding name: (_) @symbol.name body: (_)? @symbol.body (#set! kind type)) @symbol
(exception_definition (constructor_declaration (constructor_name) @symbol.name) (#set! kind exception) (#set! role type)) @symbol
(module_binding (module_name) @symbol.name [(structure) (signature)]? @symbol.body (#set! kind module)) @symbol
(module_type_definition (module_type_name) @symbol.name body: (_)? @symbol.body (#set! kind interface)) @symbol
(class_binding (class_name) @symbol.name body: (_)? @symbol.body (#set! kind class)) @symbol
([(method_definition (method_name) @symbol.name) (method_specification (method_name) @symbol.name)] @symbol (#set! kind method))
