(document (template_element) @region (#set! kind template) (#set! embedded html) (#set! transparent))

([(start_tag (tag_name) @callback.qualifier
    (directive_attribute (directive_value) @callback.name (quoted_attribute_value (attribute_value) @callback.script @callback.value)) @callback)
  (self_closing_tag (tag_name) @callback.qualifier
    (directive_attribute (directive_value) @callback.name (quoted_attribute_value (attribute_value) @callback.script @callback.value)) @callback)]
 (#match? @callback "^(@|v-on:)")
 (#set! kind event_handler) (#set! prefix "@") (#set! embedded javascript) (#set! lenient))
