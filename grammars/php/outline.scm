(comment) @comment
((comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(attribute_list) @decorator

(namespace_definition name: (_) @symbol.name body: (_)? @symbol.body (#set! kind namespace) (#set! transparent)) @symbol
(class_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind class) (#set! exported)) @symbol
(interface_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind interface) (#set! exported)) @symbol
(trait_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind trait) (#set! exported)) @symbol
(enum_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum) (#set! exported)) @symbol
(anonymous_class (base_clause . (_) @symbol.name)? body: (_) @symbol.body (#set! kind class) (#set! prefix "new ") (#set! name class)) @symbol

(function_definition name: (_) @symbol.name (#set! kind function) (#set! exported)) @symbol
(method_declaration name: (_) @symbol.name (#set! kind method)) @symbol
(method_declaration name: (_) @_name (#eq? @_name "__construct") (#set! kind constructor)) @symbol
(method_declaration name: (_) @_name (#eq? @_name "__destruct") (#set! role deferred_cleanup)) @symbol

(const_declaration (const_element . (name) @symbol.name . (_) @symbol.value) @symbol @wrapper.inner (#set! kind constant)) @wrapper
(property_declaration (property_element name: (_) @symbol.name default_value: (_)? @symbol.value) @symbol @wrapper.inner (#set! kind field)) @wrapper
(enum_case name: (_) @symbol.name (#set! kind constant)) @symbol
(function_call_expression function: (name) @_define arguments: (_ . (argument [(string) (encapsed_string)] @symbol.name))
  (#eq? @_define "define") (#set! kind constant) (#set! exported)) @symbol

; Routes, listeners and the public methods of a controller
(method_declaration attributes: (_ (_ (attribute . (_) @_attribute)))
  (#match? @_attribute "(^|\\\\)(Route|Get|Post|Put|Patch|Delete|AsEventListener|AsMessageHandler|On)$") (#set! role event_handler)) @symbol
(class_declaration name: (_) @_class body: (_ (method_declaration (visibility_modifier) @_visibility name: (_) @_name) @symbol)
  (#match? @_class "Controller$") (#eq? @_visibility "public") (#match? @_name "^([^_]|__invoke)") (#set! role event_handler))

((finally_clause) @region (#set! kind deferred_cleanup) (#set! name finally) (#set! minor) (#set! transparent))
((shell_command_expression) @region (#set! kind unsafe_boundary) (#set! name shell) (#set! minor) (#set! transparent))
(function_call_expression function: [(name) @region.name (qualified_name . (name) @region.name)]
  (#any-of? @region.name "eval" "exec" "system" "shell_exec" "passthru" "popen" "proc_open" "pcntl_exec")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region

([(string) (encapsed_string) (heredoc) (nowdoc)] @region
 (#match? @region "^([\"']|<<<.*)\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
