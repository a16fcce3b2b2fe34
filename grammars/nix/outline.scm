((comment) @comment (#set! doc))
((comment) @comment (#match? @comment "^/\\*") (#set! doc block))

; A setting of one line is listed only in the full view.
(binding attrpath: (_) @symbol.name expression: (_) @symbol.value (#set! kind field)) @symbol
((binding) @symbol (#not-match? @symbol "\\n") (#set! minor))
(let_expression (binding_set (binding) @symbol) (#set! kind variable) (#set! minor never))
