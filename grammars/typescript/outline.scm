(ambient_declaration (_) @wrapper.inner) @wrapper

(abstract_class_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
(interface_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind interface)) @symbol
(type_alias_declaration name: (_) @symbol.name value: (_) @symbol.body (#set! kind type)) @symbol
(enum_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
([(internal_module name: (_) @symbol.name body: (_) @symbol.body) (module name: (_) @symbol.name body: (_) @symbol.body)] @symbol
 (#set! kind namespace))

; Overloads, and declarations without a body
(function_signature name: (_) @symbol.name (#set! kind function)) @symbol
([(class_body [(method_signature name: (_) @symbol.name) (abstract_method_signature name: (_) @symbol.name)] @symbol)
  (interface_body (method_signature name: (_) @symbol.name) @symbol)]
 (#set! kind method))

(public_field_definition name: (_) @symbol.name value: (_) @symbol.value (#set! kind field) (#set! only function)) @symbol
(ambient_declaration (_ (variable_declarator name: (_) @symbol.name) @symbol) (#set! kind constant))
(internal_module body: (_ (lexical_declaration (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol))
  (#set! kind constant))
