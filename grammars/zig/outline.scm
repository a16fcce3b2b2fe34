(comment) @comment
((comment) @comment (#match? @comment "^///") (#set! doc))

(function_declaration name: (_) @symbol.name (#set! kind function)) @symbol
(test_declaration [(string) (identifier)]? @symbol.name (block) @symbol.body (#set! kind test) (#set! role function) (#set! prefix "test ")) @symbol

; A type is a constant that holds one. One that only names an import is no entry.
([(source_file (variable_declaration (identifier) @symbol.name . [":" "="] (_) @symbol.value .) @symbol)
  (struct_declaration (variable_declaration (identifier) @symbol.name . [":" "="] (_) @symbol.value .) @symbol)
  (enum_declaration (variable_declaration (identifier) @symbol.name . [":" "="] (_) @symbol.value .) @symbol)
  (union_declaration (variable_declaration (identifier) @symbol.name . [":" "="] (_) @symbol.value .) @symbol)]
 (#not-match? @symbol.value "^@(import|This)\\(") (#set! kind constant))
(source_file (variable_declaration "var") @symbol (#set! kind variable))
(variable_declaration "const" . (identifier) @symbol.name [(struct_declaration "{" @symbol.body) (opaque_declaration "{" @symbol.body)] (#set! kind struct)) @symbol
(variable_declaration "const" . (identifier) @symbol.name [(enum_declaration "{" @symbol.body) (error_set_declaration "{" @symbol.body)] (#set! kind enum)) @symbol
(variable_declaration "const" . (identifier) @symbol.name (union_declaration "{" @symbol.body) (#set! kind union)) @symbol
(return_expression (struct_declaration (function_declaration) @symbol) (#set! kind method))
(source_file (container_field name: (_) @symbol.name) @symbol (#set! kind field))
(function_declaration ["pub" "export"] (#set! exported)) @symbol
((variable_declaration "pub") @symbol (#not-match? @symbol "^[^=]*=\\s*@import\\(") (#set! exported))

((defer_statement) @region (#set! kind deferred_cleanup) (#set! name defer) (#set! minor) (#set! transparent))
((errdefer_statement) @region (#set! kind deferred_cleanup) (#set! name errdefer) (#set! minor) (#set! transparent))
(builtin_function (builtin_identifier) @region.name (#any-of? @region.name "@ptrCast" "@ptrFromInt" "@constCast" "@fieldParentPtr")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region
