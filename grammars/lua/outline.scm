((comment) @comment (#set! doc))
((comment content: (_) @comment.text) @comment (#match? @comment "^--\\[=*\\[") (#set! doc block))

; `function Cart:total()` and `M.total = function()` belong to their table.
(function_declaration name: (identifier) @symbol.name (#set! kind function)) @symbol
(function_declaration name: (dot_index_expression table: (_) @symbol.owner field: (_) @symbol.name) (#set! kind function) (#set! exported)) @symbol
(function_declaration name: (method_index_expression table: (_) @symbol.owner method: (_) @symbol.name) (#set! kind method) (#set! exported)) @symbol
((function_declaration name: (identifier)) @symbol (#not-match? @symbol "^local") (#set! exported))
(function_declaration name: (_ [field: (_) @_name method: (_) @_name]) (#any-of? @_name "__gc" "__close") (#set! role deferred_cleanup)) @symbol
(chunk (assignment_statement (variable_list . (dot_index_expression table: (_) @symbol.owner field: (_) @symbol.name) .) (expression_list . (_) @symbol.value)) @symbol
  (#not-eq? @symbol.name "__index") (#set! kind variable) (#set! exported))

(chunk (assignment_statement (variable_list name: (identifier) @symbol.name) (expression_list . (_) @symbol.value)) @symbol (#set! kind variable) (#set! exported))
(chunk (variable_declaration [(variable_list name: (identifier) @symbol.name)
                              (assignment_statement (variable_list name: (identifier) @symbol.name) (expression_list . (_) @symbol.value))]) @symbol
  (#set! kind variable))
(chunk (variable_declaration (assignment_statement (expression_list (dot_index_expression table: (function_call name: (_) @_require))))) @symbol
  (#eq? @_require "require") (#set! skip))
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @_local .) (expression_list . (identifier) @_global .))) @symbol
  (#eq? @_local @_global) (#set! skip))
(chunk (variable_declaration (variable_list)) @symbol (#set! forward))

(function_call name: (_) @region.name
  (#any-of? @region.name "load" "loadstring" "dofile" "loadfile" "os.execute" "io.popen" "ffi.cast" "ffi.C.free")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region

((string) @region
 (#match? @region "^([\"']|\\[=*\\[)\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
