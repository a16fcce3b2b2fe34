(comment) @comment
(decorator) @decorator

(function_definition name: (_) @symbol.name (#set! kind function)) @symbol
(class_definition name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
[(function_definition body: (block . (expression_statement (string) @symbol.doc)))
 (class_definition body: (block . (expression_statement (string) @symbol.doc)))] @symbol
(module (expression_statement (assignment left: (identifier) @symbol.name right: (_)? @symbol.value) @symbol) (#set! kind variable))
