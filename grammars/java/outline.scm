[(line_comment) (block_comment)] @comment
((block_comment) @comment (#match? @comment "^/\\*\\*[^*/]") (#set! doc block))
((line_comment) @comment (#match? @comment "^///") (#set! doc))
(modifiers [(annotation) (marker_annotation)] @decorator)

([(class_declaration name: (_) @symbol.name body: (_) @symbol.body)
  (record_declaration name: (_) @symbol.name body: (_) @symbol.body)] @symbol
 (#set! kind class))
([(interface_declaration name: (_) @symbol.name body: (_) @symbol.body)
  (annotation_type_declaration name: (_) @symbol.name body: (_) @symbol.body)] @symbol
 (#set! kind interface))
(enum_declaration name: (_) @symbol.name body: (_) @symbol.body (#set! kind enum)) @symbol
(enum_constant name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
([(method_declaration name: (_) @symbol.name) (annotation_type_element_declaration name: (_) @symbol.name)] @symbol
 (#set! kind method))
([(constructor_declaration name: (_) @symbol.name) (compact_constructor_declaration name: (_) @symbol.name body: (_) @symbol.body)] @symbol
 (#set! kind constructor))
(static_initializer (#set! kind initializer) (#set! name static)) @region
; The methods of an anonymous class are callbacks, named and classed by the call that takes it.
(object_creation_expression (class_body (method_declaration) @symbol) (#set! skip))

[(field_declaration declarator: (_) @wrapper.inner) (constant_declaration declarator: (_) @wrapper.inner)] @wrapper
(field_declaration declarator: (_ name: (_) @symbol.name value: (lambda_expression) @symbol.value) @symbol (#set! kind field))
([(field_declaration (modifiers "static" "final") declarator: (_ name: (_) @symbol.name value: (_)? @symbol.value) @symbol)
  (constant_declaration declarator: (_ name: (_) @symbol.name value: (_) @symbol.value) @symbol)]
 (#set! kind constant))

([(class_declaration (modifiers "public")) (record_declaration (modifiers "public")) (interface_declaration (modifiers "public"))
  (annotation_type_declaration (modifiers "public")) (enum_declaration (modifiers "public"))
  (method_declaration (modifiers "public")) (constructor_declaration (modifiers "public"))] @symbol
 (#set! exported))
(field_declaration (modifiers "public") (#set! exported)) @wrapper

(method_declaration (modifiers (_ name: (_) @_annotation))
  (#match? @_annotation "^((Get|Post|Put|Patch|Delete|Request|Message)Mapping|GET|POST|PUT|PATCH|DELETE|\\w+Listener|\\w*(Event|Exception)Handler|Subscribe|On(Message|Open|Close|Error))$")
  (#set! role event_handler)) @symbol
(method_declaration (modifiers (_ name: (_) @_annotation)) (#any-of? @_annotation "Scheduled" "Async") (#set! role task)) @symbol
(method_declaration (modifiers (_ name: (_) @_annotation)) (#eq? @_annotation "PreDestroy") (#set! role deferred_cleanup)) @symbol

(finally_clause (#set! kind deferred_cleanup) (#set! name finally) (#set! transparent) (#set! minor)) @region
(try_with_resources_statement resources: (_ . (resource [(identifier) (field_access)] @region.label))
  (#set! kind deferred_cleanup) (#set! prefix "try ") (#set! transparent) (#set! minor)) @region
([(method_invocation object: (_) @_runtime name: (_) @region.name (#match? @_runtime "[rR]untime(\\(\\))?$") (#eq? @region.name "exec"))
  (object_creation_expression type: (_) @region.name (#eq? @region.name "ProcessBuilder"))] @region
 (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor))
