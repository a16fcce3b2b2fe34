(package_declaration [(identifier) (scoped_identifier)] @package)
(package_declaration) @label
[(labeled_statement (identifier) @label) (break_statement (identifier) @label) (continue_statement (identifier) @label)]
(_ [(super_interfaces (type_list (_) @class.implements)) (extends_interfaces (type_list (_) @class.implements))]) @class
(object_creation_expression type: (_) @object.implements (class_body)) @object
(object_creation_expression type: (_) @words (class_body) (#set! usage call) (#set! within "^[\\w.]+"))
(method_reference . (_) @words "new" (#set! usage call) (#set! within "^[\\w.]+"))
(cast_expression type: (_) @pass.type) @pass
((block_comment) @words (#match? @words "^/\\*\\*") (#set! usage doc)
 (#set! within "(?:\\{@(?:link|linkplain|value)|@see|@throws|@exception)[\\s*]+(?<names>[\\w.#]+(?:\\([^()]*\\))?)"))

(type_parameter (type_identifier) @open)
((type_identifier) @open (#any-of? @open "Object" "var"))
