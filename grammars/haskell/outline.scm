[(comment) (haddock)] @comment
((haddock) @comment @comment.text (#not-match? @comment "^(--|[{]-) ?\\^") (#set! doc) (#set! trim "{-| }"))

(header module: (_) @symbol.name exports: (_)? @symbol.body (#set! kind namespace) (#set! transparent)) @symbol

(data_type name: (_) @symbol.name ["=" "where"]? @symbol.body (#set! kind type)) @symbol
(newtype name: (_) @symbol.name "="? @symbol.body (#set! kind type)) @symbol
([(type_synomym name: (_) @symbol.name) (type_family name: (_) @symbol.name) (data_family name: (_) @symbol.name)] @symbol (#set! kind type))
(class name: (_) @symbol.name "where"? @symbol.body (#set! kind interface)) @symbol
(instance name: (_) @symbol.name patterns: (_)? @symbol.owner "where"? @symbol.body (#set! kind instance) (#set! role type)) @symbol
(data_constructor constructor: (_ name: (constructor) @symbol.name) (#set! kind constructor) (#set! role value) (#set! minor)) @symbol
(fields (field name: (_) @symbol.name) @symbol (#set! kind field) (#set! minor))
(foreign_import signature: (signature name: (_) @symbol.name) (#set! kind function)) @symbol

; A signature and the equations below it are one entry.
([(function name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)])
  (function (infix operator: [(operator) @symbol.name (infix_id (variable) @symbol.name)]) match: (_))] @symbol
 (#set! kind function) (#set! clause))
([(declarations [(signature name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)]) (bind name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)])] @symbol)
  (class_declarations [(signature name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)]) (bind name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)])] @symbol)
  (instance_declarations [(signature name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)]) (bind name: [(variable) @symbol.name (prefix_id (operator) @symbol.name)])] @symbol)
  (local_binds (signature name: (variable) @symbol.name) @symbol . (function))]
 (#set! kind function) (#set! clause))
