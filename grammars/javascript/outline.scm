(field_definition property: (_) @symbol.name value: (_)? @symbol.value (#set! kind field) (#set! minor small)) @symbol
