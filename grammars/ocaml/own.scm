; What an interface file cannot hold: values that are not local, and code that runs at start.
([(compilation_unit (value_definition (let_binding pattern: [(value_name) (parenthesized_operator)] @symbol.name body: (_) @symbol.value) @symbol))
  (structure (value_definition (let_binding pattern: [(value_name) (parenthesized_operator)] @symbol.name body: (_) @symbol.value) @symbol))]
 (#set! kind constant))
(let_binding pattern: [(value_name) (parenthesized_operator)] @symbol.name (parameter) (#set! kind function)) @symbol
(compilation_unit (value_definition (let_binding pattern: (unit) body: (_) @symbol.body) @symbol) (#set! kind function) (#set! name "let ()"))
