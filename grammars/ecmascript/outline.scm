(comment) @comment
((comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(decorator) @decorator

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
  (#set! kind constant) (#set! only function) (#set! name default) (#set! exported) (#set! transparent))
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
