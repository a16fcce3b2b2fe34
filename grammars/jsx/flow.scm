; An element is a call of its component with one object of attributes.
[(jsx_opening_element name: (_) @call.callee) (jsx_self_closing_element name: (_) @call.callee)] @call @call.argument @object
(jsx_attribute (property_identifier) @property.name (jsx_expression) @property.value) @property
(jsx_expression (_) @pass.value .) @pass
(jsx_attribute
  (property_identifier) @_name
  (jsx_expression [(arrow_function) (function_expression)] @function)
  (#match? @_name "^on[A-Z]")
  (#set! kind event_handler))
