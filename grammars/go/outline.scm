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
(source_file (const_declaration (const_spec (identifier) @symbol.name) @symbol) (#set! kind constant))
(source_file (var_declaration (var_spec (identifier) @symbol.name) @symbol) (#set! kind variable))
(source_file (_ [(const_spec value: (_) @symbol.value) (var_spec value: (_) @symbol.value)] @symbol))
([(type_declaration (_) @wrapper.inner) (const_declaration (_) @wrapper.inner) (var_declaration (_) @wrapper.inner)] @wrapper
 (#not-match? @wrapper "^\\w+\\s*\\("))

(go_statement (call_expression function: (_) @callback.label @callback.value) (#set! kind task) (#set! prefix "go ")) @callback
(defer_statement (call_expression function: (_) @callback.label @callback.value)
  (#set! kind deferred_cleanup) (#set! prefix "defer ") (#set! minor)) @callback

; What answers a request, by its parameters
([(function_declaration parameters: (_) @_parameters !result) (method_declaration parameters: (_) @_parameters !result)] @symbol
 (#match? @_parameters "^\\((\\w+ http\\.ResponseWriter, \\w+ \\*http\\.Request|\\w+ \\*gin\\.Context)\\)$")
 (#set! role event_handler))

(call_expression function: (selector_expression operand: (identifier)) @callback.label
  (#match? @callback.label "^(unsafe\\.(Pointer|Slice|String|Add)|C\\.free|exec\\.Command(Context)?|syscall\\.(Exec|Syscall6?))$")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @callback

; A query of a line or two is read with its function.
([(interpreted_string_literal) (raw_string_literal)] @region
 (#match? @region "^\\w?[\"'`]+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
