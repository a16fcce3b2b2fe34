(package_header (identifier) @package)
(label) @label
(as_expression (_) (_) @pass.type .) @pass
(object_literal (delegation_specifier [(user_type) @object.implements (constructor_invocation (user_type) @object.implements)])) @object
((multiline_comment) @words (#match? @words "^/\\*\\*") (#set! usage doc) (#set! within "(?<![\\w\\]])\\[(?<names>[\\w.]+)\\](?![(\\[])"))

(type_parameter (type_identifier) @open)
((type_identifier) @open (#eq? @open "Any"))
