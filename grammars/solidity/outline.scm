(comment) @comment
((comment) @comment (#match? @comment "^///([^/]|$)") (#set! doc))
((comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))

(contract_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind contract) (#set! role type)) @symbol
(library_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind library) (#set! role type)) @symbol
(interface_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind interface)) @symbol
(struct_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind struct)) @symbol
(enum_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(user_defined_type_definition name: (_) @symbol.name (#set! kind type)) @symbol
(event_definition name: (_) @symbol.name (#set! kind event) (#set! role type)) @symbol
(error_declaration name: (_) @symbol.name (#set! kind error) (#set! role type)) @symbol

(function_definition name: (_) @symbol.name (#set! kind function)) @symbol
(modifier_definition name: (_) @symbol.name (#set! kind modifier) (#set! role method)) @symbol
(constructor_definition "constructor" @symbol.name (#set! kind constructor)) @symbol
(fallback_receive_definition ["fallback" "receive" "function"] @symbol.name (#set! kind method) (#set! role event_handler)) @symbol

(state_variable_declaration name: (_) @symbol.name value: (_)? @symbol.value (#set! kind field)) @symbol
(state_variable_declaration "constant" (#set! kind constant)) @symbol
(constant_variable_declaration name: (_) @symbol.name value: (_) @symbol.value (#set! kind constant)) @symbol

((assembly_statement) @region (#set! kind unsafe_boundary) (#set! name assembly) (#set! minor) (#set! transparent))
(block_statement (unchecked) (#set! kind unsafe_boundary) (#set! name unchecked) (#set! minor) (#set! transparent)) @region
(member_expression property: (_) @region.name (#eq? @region.name "delegatecall") (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region
