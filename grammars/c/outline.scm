((comment) @comment (#set! doc))
((comment) @comment (#match? @comment "^/\\*") (#set! doc block))

(function_definition declarator: (_) @symbol.declarator (#set! kind function)) @symbol
(declaration declarator: [(identifier) (pointer_declarator) (array_declarator) (function_declarator)] @symbol.declarator) @symbol
(declaration (#set! kind variable) (#set! only nonlocal)) @symbol
(declaration declarator: (init_declarator declarator: (_) @symbol.declarator value: (_) @symbol.value)) @symbol
(declaration (type_qualifier) @_const (#match? @_const "^const") (#set! kind constant)) @symbol
; A prototype. With parentheses around the name it would be a pointer to a function.
(declaration declarator: [(function_declarator declarator: (_) @_name) (_ (function_declarator declarator: (_) @_name))
                          (_ (_ (function_declarator declarator: (_) @_name)))]
  (#not-match? @_name "^\\(") (#set! kind function) (#set! flags declaration) (#set! forward)) @symbol
([(function_definition) (declaration)] @symbol (#set! exported))
([(function_definition (storage_class_specifier) @_static) (declaration (storage_class_specifier) @_static)] @symbol
 (#eq? @_static "static") (#set! exported false))

(struct_specifier name: (_) @symbol.declarator body: (_) @symbol.body (#set! kind struct)) @symbol
(union_specifier name: (_) @symbol.declarator body: (_) @symbol.body (#set! kind union)) @symbol
(enum_specifier name: (_) @symbol.declarator body: (_) @symbol.body (#set! kind enum)) @symbol
(type_definition declarator: (_) @symbol.declarator (#set! kind type)) @symbol
(type_definition type: (struct_specifier !name body: (_) @symbol.body) (#set! kind struct)) @symbol
(type_definition type: (union_specifier !name body: (_) @symbol.body) (#set! kind union)) @symbol
(type_definition type: (enum_specifier !name body: (_) @symbol.body) (#set! kind enum)) @symbol
(type_definition type: (_ name: (_) body: (_) @symbol.body) (#set! transparent)) @symbol
; `typedef struct a {…} a` names one thing.
(type_definition type: (_ name: (_) @_tag body: (_)) @wrapper.inner declarator: (_) @_name (#eq? @_tag @_name)) @wrapper
(type_definition type: (_ name: (_) @_tag body: (_)) declarator: (_) @_name (#eq? @_tag @_name) (#set! skip)) @symbol

([(preproc_def name: (_) @symbol.name value: (_)? @symbol.body) (preproc_function_def name: (_) @symbol.name value: (_)? @symbol.body)] @symbol
 (#set! kind macro))
(preproc_def (#set! role value)) @symbol
; An include guard
(preproc_def name: (_) @_name !value (#match? @_name "_(H|HH|HPP|INCLUDED)_*$") (#set! skip)) @symbol

(call_expression function: (_) @region.label (#match? @region.label "^(std::)?(free|realloc|munmap)$")
  (#set! kind raw_free) (#set! role unsafe_boundary) (#set! minor)) @region
(call_expression function: (_) @region.label (#match? @region.label "^(std::)?(system|_?popen|exec[lv]p?e?)$")
  (#set! kind shell_execution) (#set! role unsafe_boundary) (#set! minor)) @region
