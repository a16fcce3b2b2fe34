((comment) @comment (#not-match? @comment "^#(!|\\s*shellcheck\\s)") (#set! doc))
(comment) @comment

(function_definition name: (_) @symbol.name body: (_) @symbol.body (#set! kind function)) @symbol

(program (variable_assignment name: (variable_name) @symbol.name value: (_)? @symbol.value) @symbol (#set! kind variable))
(program (declaration_command (variable_assignment name: (variable_name) @symbol.name value: (_)? @symbol.value) @symbol) (#set! kind variable))
(program (declaration_command "readonly" (variable_assignment) @symbol) (#set! kind constant))
(program (declaration_command (word) @_option (variable_assignment) @symbol) (#match? @_option "^-\\w*r") (#set! kind constant))
(declaration_command (variable_assignment) @wrapper.inner) @wrapper

; A trap is named by its first signal. `trap - INT` and `trap '' INT` set no handler.
(command name: (_) @_trap . argument: (_) @_action . argument: (_) @callback.name
  (#eq? @_trap "trap") (#not-match? @_action "^(-|[\"']{2}$)") (#set! kind event_handler) (#set! prefix "trap ")) @callback
(command name: (_) @_trap . argument: (_) @_action argument: (_) @_signal
  (#eq? @_trap "trap") (#not-match? @_action "^(-|[\"']{2}$)") (#any-of? @_signal "EXIT" "RETURN" "0") (#set! kind deferred_cleanup)) @callback

; Background jobs
(([(command name: (_) @callback.label) (redirected_statement body: (command name: (_) @callback.label))] @callback . "&")
 (#set! kind task) (#set! prefix "job "))
(([(subshell) (compound_statement) (pipeline) (while_statement) (for_statement)] @callback . "&") (#set! kind task) (#set! name job))

(command name: (_) @_eval (#eq? @_eval "eval") (#set! kind unsafe_boundary) (#set! name eval) (#set! minor) (#set! transparent)) @region
