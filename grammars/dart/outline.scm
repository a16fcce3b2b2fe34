(comment) @comment
((documentation_comment) @comment (#set! doc))
(annotation) @decorator

(class_definition name: (_) @symbol.name body: (_)? @symbol.body (#set! kind class)) @symbol
(class_definition (mixin_application_class . (identifier) @symbol.name) (#set! kind class)) @symbol
(mixin_declaration (identifier) @symbol.name (class_body) @symbol.body (#set! kind trait)) @symbol
(extension_declaration name: (_)? @symbol.name body: (_) @symbol.body (#set! kind extension) (#set! role type)) @symbol
(enum_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(type_alias (type_identifier) @symbol.name . ["=" (type_parameters) (formal_parameter_list)] (#set! kind type)) @symbol

; A body is a sibling of its signature.
([(function_signature) (getter_signature) (setter_signature) (method_signature)] @symbol . (function_body) @symbol.to)
(program [(function_signature name: (_) @symbol.name) (getter_signature name: (_) @symbol.name) (setter_signature name: (_) @symbol.name)] @symbol (#set! kind function))
(lambda_expression parameters: (function_signature name: (_) @symbol.name) (#set! kind function)) @symbol
(lambda_expression parameters: (_) @symbol (#set! skip))
([(method_signature (function_signature name: (_) @symbol.name)) (declaration (function_signature name: (_) @symbol.name))] @symbol (#set! kind method))
([(method_signature (getter_signature name: (_) @symbol.name)) (declaration (getter_signature name: (_) @symbol.name))] @symbol (#set! kind getter))
([(method_signature (setter_signature name: (_) @symbol.name)) (declaration (setter_signature name: (_) @symbol.name))] @symbol (#set! kind setter))
([(method_signature (operator_signature "operator" . _ @symbol.name)) (declaration (operator_signature "operator" . _ @symbol.name))] @symbol
 (#set! kind method) (#set! prefix operator))
([(method_signature [(constructor_signature (identifier) @symbol.name . (formal_parameter_list))
                     (factory_constructor_signature (identifier) @symbol.name . (formal_parameter_list))])
  (declaration [(constructor_signature (identifier) @symbol.name . (formal_parameter_list))
                (constant_constructor_signature (identifier) @symbol.name . (formal_parameter_list))
                (factory_constructor_signature (identifier) @symbol.name . (formal_parameter_list))
                (redirecting_factory_constructor_signature (identifier) @symbol.name . (formal_parameter_list))])] @symbol
 (#set! kind constructor))
(declaration (initializers) @symbol.body) @symbol
(method_signature (function_signature name: (_) @_name) (#eq? @_name "dispose") (#set! role deferred_cleanup)) @symbol

; Fields and top-level values
(declaration (initialized_identifier_list (initialized_identifier . (identifier) @symbol.name "="? @symbol.body) @symbol @wrapper.inner) (#set! kind field)) @wrapper
(declaration (static_final_declaration_list (static_final_declaration . (identifier) @symbol.name "=" @symbol.body) @symbol @wrapper.inner) (#set! kind constant)) @wrapper
(program (initialized_identifier_list (initialized_identifier . (identifier) @symbol.name "="? @symbol.body) @symbol) (#set! kind variable))
(program (static_final_declaration_list (static_final_declaration . (identifier) @symbol.name "=" @symbol.body) @symbol) (#set! kind constant))
(program [(const_builtin) (final_builtin) (inferred_type)] @symbol.from . (type_identifier)? . (type_arguments)? . (nullable_type)? .
  [(static_final_declaration_list . (_) @symbol) (initialized_identifier_list . (_) @symbol)])

((finally_clause) @region (#set! kind deferred_cleanup) (#set! name finally) (#set! minor) (#set! transparent))
((identifier) @_class @region.from . (selector) @_method . (selector (argument_part)) @region
  (#eq? @_class "Process") (#any-of? @_method ".run" ".runSync" ".start")
  (#set! kind unsafe_boundary) (#set! name Process) (#set! minor) (#set! transparent))

((string_literal) @region
 (#match? @region "^r?[\"']+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
