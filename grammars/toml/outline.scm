(comment) @comment

([(table . (_) @region.name) (table_array_element . (_) @region.name)] @region (#set! kind table))
[(table (pair . (_) @region.key)) (table_array_element (pair . (_) @region.key))] @region
(table_array_element (pair . (_) @_key . (string) @region.label) (#eq? @_key "name") (#set! labelled)) @region
(document (pair . (_) @region.name @region.key) @region (#set! kind config_key))
(pair . (_) @region.name (inline_table (pair . (_) @region.key)) (#set! kind config_block) (#set! minor small)) @region
