(comment) @comment
((comment) @comment (#not-match? @comment "^#(!|\\s*(frozen_string_literal|rubocop|typed|(en)?coding):)") (#set! doc))
((comment) @comment (#match? @comment "^=begin") (#set! doc block))

; Sorbet signatures, and `private def`
(call !receiver method: (identifier) @_sig block: (_) (#eq? @_sig "sig")) @decorator
(call !receiver arguments: (argument_list . [(method) (singleton_method)] @wrapper.inner .)) @wrapper

; `class Shop::Cart` is Cart, owned by Shop.
([(class name: [(constant) @symbol.name (scope_resolution scope: (_)? @symbol.owner name: (_) @symbol.name)] body: (_)? @symbol.body)] @symbol
 (#set! kind class) (#set! exported))
(module name: [(constant) @symbol.name (scope_resolution scope: (_)? @symbol.owner name: (_) @symbol.name)] body: (_)? @symbol.body
  (#set! kind module) (#set! exported)) @symbol
; A module that only wraps one class or module need not be repeated in every handle.
(module body: (body_statement . [(class) (module)] .) (#set! transparent)) @symbol
[(class "end" @symbol.body) (module "end" @symbol.body)] @symbol

(method name: (_) @symbol.name (#set! kind method)) @symbol
(program (method) @symbol (#set! kind function))
(method name: (_) @_name (#eq? @_name "initialize") (#set! kind constructor)) @symbol
(singleton_method name: (_) @symbol.name (#set! kind method)) @symbol
(singleton_method object: [(constant) (identifier) (instance_variable) (class_variable)] @symbol.owner) @symbol
(singleton_class body: (_ (method) @symbol) (#set! flags static))
(alias name: (_) @symbol.name (#set! kind method) (#set! trim ":")) @symbol
(call !receiver method: (identifier) @_define arguments: (argument_list . (simple_symbol) @symbol.name . (lambda)? @symbol.value) block: (_)? @symbol.value
  (#any-of? @_define "define_method" "define_singleton_method" "alias_method" "scope") (#set! kind method) (#set! trim ":")) @symbol
(call !receiver method: (identifier) @_attribute arguments: (argument_list (simple_symbol) @symbol.name)
  (#any-of? @_attribute "attr_reader" "attr_writer" "attr_accessor") (#set! kind field) (#set! trim ":")) @symbol

(assignment left: (constant) @symbol.name right: (_) @symbol.value (#set! kind constant)) @symbol
(assignment left: (constant) right: (call receiver: (constant) @_maker method: (identifier) @_new)
  (#any-of? @_maker "Struct" "Class" "Data") (#any-of? @_new "new" "define") (#set! kind class)) @symbol
(assignment left: (constant) right: (call receiver: (constant) @_maker block: (_) @function)
  (#any-of? @_maker "Struct" "Class" "Data") (#set! unlisted))

; The public methods of a Rails controller are its actions.
(class name: (_) @_class body: (_ (method name: (_) @_name) @symbol)
  (#match? @_class "Controller$") (#not-eq? @_name "initialize") (#set! role event_handler))
(body_statement (identifier) @_visibility (method) @symbol (#eq? @_visibility "private") (#set! role method) (#set! flags private))
(body_statement (identifier) @_visibility (method) @symbol (#eq? @_visibility "protected") (#set! role method) (#set! flags protected))
(body_statement (identifier) @_visibility (method) @symbol (#eq? @_visibility "public") (#set! flags))
(argument_list (method) @symbol (#set! role method))

((ensure) @region (#set! kind deferred_cleanup) (#set! name ensure) (#set! minor) (#set! transparent))
((subshell) @region (#set! kind unsafe_boundary) (#set! name shell) (#set! minor) (#set! transparent))
(call !receiver method: (identifier) @region.name arguments: (_)
  (#any-of? @region.name "eval" "system" "exec" "spawn") (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region
(call method: (identifier) @region.name arguments: (argument_list . [(string) (heredoc_beginning)])
  (#any-of? @region.name "instance_eval" "class_eval" "module_eval") (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region
(call receiver: (constant) @_module method: (identifier) @region.name
  (#any-of? @_module "Kernel" "IO" "Open3" "Process") (#match? @region.name "^(eval|system|exec|spawn|popen\\w*|capture\\w+)$")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region

([(string) (heredoc_body)] @region
 (#match? @region "^[\"']?\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
