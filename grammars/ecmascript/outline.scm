(comment) @comment
((comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(decorator) @decorator
((decorator) @decorator
 (#match? @decorator "^@(Get|Post|Put|Patch|Delete|Head|Options|All|Sse|HostListener|Listen|OnEvent|SubscribeMessage|MessagePattern|EventPattern|Cron)\\(")
 (#set! role event_handler))

(export_statement declaration: (_) @wrapper.inner (#set! exported)) @wrapper
(lexical_declaration (variable_declarator) @wrapper.inner) @wrapper
(variable_declaration (variable_declarator) @wrapper.inner) @wrapper

([(function_declaration name: (_) @symbol.name)
  (generator_function_declaration name: (_) @symbol.name)] @symbol
 (#set! kind function))

(class_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol

(class_body (method_definition name: (_) @symbol.name) @symbol (#set! kind method))
(class_body (method_definition "get" name: (_)) @symbol (#set! kind getter))
(class_body (method_definition "set" name: (_)) @symbol (#set! kind setter))
(class_body (method_definition name: (_) @_name) @symbol (#eq? @_name "constructor") (#set! kind constructor))

; Top-level values
([(program (lexical_declaration "const" (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol))
  (export_statement (lexical_declaration "const" (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol))]
 (#set! kind constant))
([(program [(lexical_declaration "let" (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)
            (variable_declaration (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)])
  (export_statement [(lexical_declaration "let" (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)
                     (variable_declaration (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)])]
 (#set! kind variable))

; A class expression goes by the name of what holds it, else by its own.
(class name: (_)? @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
(variable_declarator name: (_) @symbol.name value: (class body: (_) @symbol.body) (#set! kind class)) @symbol
([(variable_declarator value: (class) @symbol) (export_statement value: (class) @symbol)] (#set! skip))
(assignment_expression left: (member_expression property: (_) @symbol.label) right: (class) @symbol)
((class_static_block) @region (#set! kind static))

; `default` is no name worth repeating in every handle below it, unless it owns methods.
(export_statement value: [(function_expression) (arrow_function) (generator_function) (object)] @symbol.value
  (#set! kind constant) (#set! name default) (#set! exported) (#set! transparent)) @symbol
(export_statement value: (class body: (_) @symbol.body) @symbol.value
  (#set! kind class) (#set! name default) (#set! exported)) @symbol

; CommonJS exports and prototype methods
(program (expression_statement (assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @symbol.name)
  right: (_) @symbol.value)) @symbol
  (#any-of? @_exports "exports" "module.exports")
  (#set! kind constant) (#set! only function) (#set! exported))
(program (expression_statement (assignment_expression left: (member_expression) @_exports right: (_) @symbol.value)) @symbol
  (#eq? @_exports "module.exports")
  (#set! kind constant) (#set! only function) (#set! name default) (#set! exported))
(program (expression_statement (assignment_expression
  left: (member_expression) @_exports right: (function_expression name: (_) @symbol.name))) @symbol
  (#eq? @_exports "module.exports"))
(program (expression_statement (assignment_expression
  left: (member_expression) @_exports right: [(function_expression !name) (arrow_function)])) @symbol
  (#eq? @_exports "module.exports") (#set! transparent))
(program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @symbol.owner property: (_) @symbol.name)
  right: [(function_expression) (arrow_function)] @symbol.value)) @symbol
  (#not-any-of? @symbol.owner "exports" "module" "window" "globalThis" "self") (#not-match? @symbol.name "^on[a-z]{3}")
  (#set! kind method))
(expression_statement (assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @symbol.owner property: (_) @_prototype)
    property: (_) @symbol.name)
  right: (_) @symbol.value)
  (#eq? @_prototype "prototype")
  (#set! kind method) (#set! only function)) @symbol

(unary_expression
  operator: "void"
  argument: (call_expression function: (_) @callback.label @callback.value)
  (#set! kind fire_and_forget) (#set! prefix "void ") (#set! transparent)) @callback

; A bound function stands where its `bind` call does.
(call_expression function: (member_expression object: [(function_expression) (parenthesized_expression)] property: (_) @_bind) @member
  (#eq? @_bind "bind") (#set! transparent)) @call

; Clean-up
((finally_clause) @callback (#set! kind deferred_cleanup) (#set! name finally) (#set! minor) (#set! transparent))
(class_body (method_definition name: (computed_property_name) @_name) @symbol
  (#any-of? @_name "[Symbol.dispose]" "[Symbol.asyncDispose]") (#set! role deferred_cleanup))

; Text that is run as code, or by a shell. A call that takes a callback has that as its entry.
([(call_expression function: (_) @callback.label) (new_expression constructor: (identifier) @callback.label)] @callback
 (#match? @callback.label "^(eval|Function|vm\\.runIn\\w+|((child_?[pP]rocess|cp|shell(js)?)\\.)?(exec|execFile|spawn)(Sync)?)$")
 (#not-match? @callback "=>|\\bfunction\\b")
 (#set! kind unsafe_boundary) (#set! minor) (#set! transparent))

; A query of a line or two is read with its function.
([(string) (template_string)] @region
 (#match? @region "^\\w?[\"'`]+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
