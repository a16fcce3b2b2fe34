((comment) @comment (#set! doc))

(function_declaration name: (_) @symbol.name (#set! kind function)) @symbol
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @symbol.owner
    (generic_type type: (_) @symbol.owner)
    (pointer_type [(type_identifier) @symbol.owner (generic_type type: (_) @symbol.owner)])]))
  name: (_) @symbol.name
  (#set! kind method)) @symbol
(method_spec name: (_) @symbol.name (#set! kind method)) @symbol

([(type_spec name: (_) @symbol.name) (type_alias name: (_) @symbol.name)] @symbol (#set! kind type))
(type_spec type: (struct_type (_) @symbol.body) (#set! kind struct)) @symbol
(type_spec type: (interface_type "{" @symbol.body) (#set! kind interface)) @symbol
(source_file (const_declaration (const_spec name: (identifier) @symbol.name value: (_)? @symbol.value) @symbol) (#set! kind constant))
(source_file (var_declaration (var_spec name: (identifier) @symbol.name value: (_)? @symbol.value) @symbol) (#set! kind variable))

(go_statement (call_expression function: (_) @callback.label @callback.value) (#set! kind task) (#set! prefix "go ")) @callback
(defer_statement (call_expression function: (_) @callback.label @callback.value)
  (#set! kind deferred_cleanup) (#set! prefix "defer ")) @callback
