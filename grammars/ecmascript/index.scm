(statement_identifier) @label
((comment) @words (#match? @words "^/\\*\\*") (#set! usage doc)
 (#set! within "(?:\\{@link(?:code|plain)?|@see)\\s+(?<names>[\\w$.#]+)(?![\\w:])"))
(new_expression constructor: (identifier) @open (#eq? @open "Proxy"))
