(comment) @comment

; Blocks. A small one is read with the block around it, unless it is at the top.
(pair key: (_) @region.name value: (object) (#set! kind config_block) (#set! minor small)) @region
(pair value: (object (pair key: (_) @region.key))) @region
(document (object (pair key: (_) @region.name) @region) (#set! kind config_block) (#set! minor never))
(document (object (pair key: (_) @region.key value: [(string) (number) (true) (false) (null)]) @region) (#set! kind config_key))

(array (object (pair key: (_) @region.key)) @region (#set! kind config_block) (#set! name item) (#set! minor small))
(array (object (pair key: (_) @_key value: (string) @region.label)) @region (#any-of? @_key "\"name\"" "\"id\"" "\"label\""))

(document (object (pair key: (_) @_scripts value: (object (pair key: (_) @region.name value: (string)) @region)))
  (#eq? @_scripts "\"scripts\"") (#set! kind script) (#set! embedded bash))
