(comment) @comment

((script_element (raw_text) @region.script) @region (#set! kind script) (#set! embedded javascript) (#set! transparent))
(script_element (start_tag (attribute) @_language) (raw_text)
  (#match? @_language "^(lang|type)=[\"']?(ts|(text/)?typescript)\\b") (#set! embedded typescript)) @region
(script_element (start_tag (attribute) @_language) (raw_text) (#match? @_language "^lang=[\"']?tsx") (#set! embedded tsx)) @region
(script_element (start_tag (attribute) @_type) (raw_text)
  (#match? @_type "^type=[\"']?[\\w/]") (#not-match? @_type "script|module|babel|jsx") (#set! embedded text)) @region
(script_element (start_tag (attribute) @_type) (raw_text) (#match? @_type "^type=.*(json|importmap)") (#set! embedded json)) @region

((style_element (raw_text) @region.script) @region (#set! kind style) (#set! embedded css) (#set! transparent) (#set! lenient))
(style_element (start_tag (attribute (attribute_name) @_lang (quoted_attribute_value (attribute_value) @region.embedded)))
  (#eq? @_lang "lang")) @region

(element (start_tag (attribute (attribute_name) @_id [(attribute_value) @region.name (quoted_attribute_value (attribute_value) @region.name)]))
  (#eq? @_id "id") (#match? @region.name "^[\\w:.-]+$") (#not-match? @region.name "^_+$")
  (#set! kind element) (#set! prefix "#") (#set! minor small) (#set! transparent)) @region

; A template engine may fill in part of a handler, so what does not parse there is no error.
([(start_tag (tag_name) @callback.qualifier (attribute (attribute_name) @callback.name
    [(attribute_value) @callback.script (quoted_attribute_value (attribute_value) @callback.script)]) @callback)
  (self_closing_tag (tag_name) @callback.qualifier (attribute (attribute_name) @callback.name
    [(attribute_value) @callback.script (quoted_attribute_value (attribute_value) @callback.script)]) @callback)]
 (#match? @callback.name "^[oO][nN](?!ly|ce$|line$)[:A-Za-z]{3}")
 (#set! kind event_handler) (#set! embedded javascript) (#set! lenient))
