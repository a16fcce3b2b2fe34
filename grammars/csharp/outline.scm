(comment) @comment
((comment) @comment (#match? @comment "^///") (#set! doc))
((comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
(attribute_list) @decorator

(namespace_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind namespace) (#set! transparent)) @symbol
(compilation_unit (file_scoped_namespace_declaration name: (_) @symbol.name) @symbol (_)? @symbol.to @symbol.body (#set! kind namespace) (#set! transparent))
([(class_declaration name: (_) @symbol.name body: (_)? @symbol.body) (record_declaration name: (_) @symbol.name body: (_)? @symbol.body)] @symbol
 (#set! kind class))
([(struct_declaration name: (_) @symbol.name body: (_)? @symbol.body) (record_declaration "struct")] @symbol (#set! kind struct))
(interface_declaration name: (_) @symbol.name body: (_)? @symbol.body (#set! kind interface)) @symbol
(enum_declaration name: (_) @symbol.name body: (_)? @symbol.body (#set! kind enum)) @symbol
(delegate_declaration name: (_) @symbol.name (#set! kind type)) @symbol

(method_declaration name: (_) @symbol.name (#set! kind method)) @symbol
(local_function_statement name: (_) @symbol.name (#set! kind function)) @symbol
(constructor_declaration name: (_) @symbol.name (#set! kind constructor)) @symbol
(destructor_declaration name: (_) @symbol.name (#set! kind destructor) (#set! role deferred_cleanup) (#set! prefix "~")) @symbol
([(operator_declaration operator: _ @symbol.name) (conversion_operator_declaration type: (_) @symbol.name)] @symbol
 (#set! kind method) (#set! prefix "operator "))
([(property_declaration name: (_) @symbol.name accessors: (_)? @symbol.body value: (_)? @symbol.body)
  (indexer_declaration "this" @symbol.name accessors: (_)? @symbol.body value: (_)? @symbol.body)] @symbol
 (#set! kind property))
(event_declaration name: (_) @symbol.name accessors: (_)? @symbol.body (#set! kind event)) @symbol

[(field_declaration (variable_declaration (variable_declarator) @wrapper.inner))
 (event_field_declaration (variable_declaration (variable_declarator) @wrapper.inner))] @wrapper
(event_field_declaration (variable_declaration (variable_declarator name: (_) @symbol.name) @symbol) (#set! kind event))
(field_declaration (variable_declaration (variable_declarator name: (_) @symbol.name (lambda_expression) @symbol.value) @symbol) (#set! kind field))
((field_declaration (variable_declaration (variable_declarator name: (_) @symbol.name "="? @symbol.body) @symbol)) @_field
 (#match? @_field "^[^=]*\\b(const|static readonly|readonly static)\\b") (#set! kind constant))

([(class_declaration (modifier) @_public) (record_declaration (modifier) @_public) (struct_declaration (modifier) @_public)
  (interface_declaration (modifier) @_public) (enum_declaration (modifier) @_public) (delegate_declaration (modifier) @_public)
  (method_declaration (modifier) @_public) (constructor_declaration (modifier) @_public) (property_declaration (modifier) @_public)
  (operator_declaration (modifier) @_public) (indexer_declaration (modifier) @_public) (event_declaration (modifier) @_public)] @symbol
 (#eq? @_public "public") (#set! exported))
([(field_declaration (modifier) @_public) (event_field_declaration (modifier) @_public)] @wrapper (#eq? @_public "public") (#set! exported))

; Controller actions, and methods with the parameters of an event's handler
(method_declaration (attribute_list (attribute name: (_) @_attribute))
  (#match? @_attribute "^(Http(Get|Post|Put|Patch|Delete|Head|Options)|Route|Function|FunctionName|RelayCommand)$") (#set! role event_handler)) @symbol
(class_declaration name: (_) @_class (base_list) body: (_ (method_declaration (modifier) @_public) @symbol)
  (#match? @_class "Controller$") (#eq? @_public "public") (#set! role event_handler))
(method_declaration parameters: (_ . (parameter) . (parameter type: (_) @_type) .) (#match? @_type "EventArgs$") (#set! role event_handler)) @symbol
(method_declaration name: (_) @_name (#any-of? @_name "Dispose" "DisposeAsync") (#set! role deferred_cleanup)) @symbol
(method_declaration (modifier) @_unsafe (#eq? @_unsafe "unsafe") (#set! role unsafe_boundary) (#set! flags unsafe)) @symbol

(finally_clause (#set! kind deferred_cleanup) (#set! name finally) (#set! transparent) (#set! minor)) @region
([(using_statement) (local_declaration_statement "using")] @region
 (#set! kind deferred_cleanup) (#set! prefix "using ") (#set! name " ") (#set! transparent) (#set! minor))
[(using_statement (variable_declaration . (_) . (variable_declarator name: (_) @region.label)))
 (local_declaration_statement "using" (variable_declaration . (_) . (variable_declarator name: (_) @region.label)))] @region
([(unsafe_statement "unsafe" @region.name) (fixed_statement "fixed" @region.name)] @region
 (#set! kind unsafe_block) (#set! role unsafe_boundary) (#set! transparent) (#set! minor))
(invocation_expression function: (_) @region.label (#match? @region.label "(^|\\.)Process\\.Start$")
  (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor)) @region
(invocation_expression function: (_) @region.label (#match? @region.label "(^|\\.)(Marshal|NativeMemory)\\.Free\\w*$")
  (#set! kind raw_free) (#set! role unsafe_boundary) (#set! minor)) @region
