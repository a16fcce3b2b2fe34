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
([(method_signature "get" name: (_)) (abstract_method_signature "get" name: (_))] @symbol (#set! kind getter))
([(method_signature "set" name: (_)) (abstract_method_signature "set" name: (_))] @symbol (#set! kind setter))
(class_body (method_signature name: (_) @_name) @symbol (#eq? @_name "constructor") (#set! kind constructor))
(object_type (method_signature) @symbol (#set! skip))

(public_field_definition name: (_) @symbol.name value: (_)? @symbol.value (#set! kind field) (#set! minor small)) @symbol
(ambient_declaration (_ (variable_declarator name: (_) @symbol.name) @symbol) (#set! kind constant))
([(internal_module body: (_ (_ (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)))
  (module body: (_ (_ (variable_declarator name: (_) @symbol.name value: (_)? @symbol.value) @symbol)))
  (ambient_declaration (statement_block (_ (variable_declarator name: (_) @symbol.name) @symbol)))]
 (#set! kind constant))
(ambient_declaration "global" @symbol.name (statement_block) @symbol.body (#set! kind namespace)) @symbol

(assignment_expression "using" left: (_) @callback.label
  (#set! kind deferred_cleanup) (#set! prefix "using ") (#set! minor) (#set! transparent)) @callback
