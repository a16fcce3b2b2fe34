[(comment) (block_comment)] @comment
((block_comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(annotation) @decorator

(package_clause name: (_) @symbol.name body: (_)? @symbol.body (#set! kind namespace) (#set! transparent)) @symbol
(class_definition name: (_) @symbol.name body: (_)? @symbol.body (#set! kind class)) @symbol
(trait_definition name: (_) @symbol.name body: (_)? @symbol.body (#set! kind trait)) @symbol
([(object_definition name: (_) @symbol.name body: (_)? @symbol.body) (package_object name: (_) @symbol.name body: (_)? @symbol.body)] @symbol
 (#set! kind object) (#set! role type))
(enum_definition name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(full_enum_case name: (_) @symbol.name (#set! kind class)) @symbol
(simple_enum_case name: (_) @symbol.name (#set! kind constant)) @symbol
(type_definition name: (_) @symbol.name (#set! kind type)) @symbol
(given_definition name: (_) @symbol.name body: (_)? @symbol.body (#set! kind given)) @symbol
(given_definition !name return_type: [(type_identifier) (generic_type)] @symbol.name body: (_)? @symbol.body (#set! kind given) (#set! prefix "given ")) @symbol
(given_definition body: (with_template_body) (#set! role type)) @symbol
(instance_expression . [(type_identifier) @symbol.name (generic_type type: (_) @symbol.name) (stable_type_identifier) @symbol.name] (template_body) @symbol.body
  (#set! kind class) (#set! prefix "new ")) @symbol

([(function_definition name: (_) @symbol.name) (function_declaration name: (_) @symbol.name)] @symbol (#set! kind function))
(function_definition name: (_) @_name (#eq? @_name "this") (#set! kind constructor)) @symbol
(extension_definition parameters: (_ . (parameter type: [(type_identifier) @symbol.owner (generic_type type: (_) @symbol.owner)])) body: (function_definition) @symbol)

; Values, other than locals
([(template_body [(val_definition pattern: [(identifier) (tuple_pattern)] @symbol.name value: (_) @symbol.value) (val_declaration name: (_) @symbol.name)
                  (var_definition pattern: [(identifier) (tuple_pattern)] @symbol.name value: (_) @symbol.value) (var_declaration name: (_) @symbol.name)] @symbol)]
 (#set! kind field))
(compilation_unit (val_definition pattern: [(identifier) (tuple_pattern)] @symbol.name value: (_) @symbol.value) @symbol (#set! kind constant))
(compilation_unit (var_definition pattern: [(identifier) (tuple_pattern)] @symbol.name value: (_) @symbol.value) @symbol (#set! kind variable))
(compilation_unit (_ name: (_)) @symbol (#not-match? @symbol "^(private|protected|package [^o])") (#set! exported))

; Routes, Play actions and actors
(function_definition (annotation name: (_) @_annotation)
  (#match? @_annotation "^((cask\\.)?(get|post|put|patch|delete|route|websocket)(Json|Form)?|GET|POST|PUT|DELETE|\\w+Mapping)$") (#set! role event_handler)) @symbol
(function_definition body: (call_expression function: (_) @_action) (#match? @_action "^Action\\b") (#set! role event_handler)) @symbol
(function_definition name: (_) @_name body: (case_block) (#eq? @_name "receive") (#set! role event_handler)) @symbol

((finally_clause) @region (#set! kind deferred_cleanup) (#set! name finally) (#set! minor) (#set! transparent))
([(postfix_expression (operator_identifier) @_run .) (field_expression field: (_) @_run)] @region
 (#any-of? @_run "!!" "lazyLines") (#set! kind unsafe_boundary) (#set! name shell) (#set! minor) (#set! transparent))
(call_expression function: (_) @region.name (#match? @region.name "^((sys\\.process\\.)?Process|os\\.(proc|call|spawn)|Runtime\\.getRuntime(\\(\\))?\\.exec)$")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region

([(string) (interpolated_string_expression)] @region
 (#match? @region "^\\w*\"+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
