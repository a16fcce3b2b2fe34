(jsx_text) @label
(jsx_attribute . (property_identifier) @label)
(jsx_closing_element name: (_) @words (#set! usage type))
