(comment) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute (arguments . [(string) (sigil)] @comment.text))
  (#any-of? @_attribute "doc" "typedoc") (#set! doc block)) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute)
  (#any-of? @_attribute "spec" "impl" "deprecated" "tag" "decorate" "dialyzer")) @decorator
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute (arguments . [(boolean) (keywords)])) (#eq? @_attribute "doc")) @decorator

; Modules
(call target: (identifier) @_keyword (arguments . (_) @symbol.name) (do_block)? @symbol.body
  (#any-of? @_keyword "defmodule" "defprotocol") (#set! kind module) (#set! exported)) @symbol
; The name of a file's only module need not be repeated in every handle.
((source (call target: (identifier) @_keyword) @symbol) @_file
 (#eq? @_keyword "defmodule") (#not-match? @_file "(^|\\n)def(module|protocol|impl) [^]*\\ndef(module|protocol|impl) ") (#set! transparent))
(call target: (identifier) @_keyword (#eq? @_keyword "defprotocol") (#set! kind interface)) @symbol
(call target: (identifier) @_keyword [(arguments . (alias) @symbol.name .) (arguments . (alias) @symbol.owner (keywords . (pair value: (_) @symbol.name)))]
  (do_block) @symbol.body (#eq? @_keyword "defimpl") (#set! kind module)) @symbol
(call target: (identifier) @_keyword
  (do_block (unary_operator operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @symbol.doc))))
  (#any-of? @_keyword "defmodule" "defprotocol") (#eq? @_attribute "moduledoc")) @symbol
(call target: (identifier) @symbol.name (arguments) (#any-of? @symbol.name "defstruct" "defexception") (#set! kind struct)) @symbol

; Each clause of a function is an entry.
(call target: (identifier) @_keyword
  (arguments . [(identifier) @symbol.name (call target: (_) @symbol.name)
                (binary_operator left: [(identifier) @symbol.name (call target: (_) @symbol.name)] operator: "when")])
  (#match? @_keyword "^def(p?|macrop?|guardp?|delegate|np?)$") (#set! kind function)) @symbol
(call target: (identifier) @_keyword (arguments . (binary_operator operator: _ @symbol.name))
  (#match? @_keyword "^def(p?|macrop?)$") (#not-eq? @symbol.name "when") (#set! kind function)) @symbol
(call target: (identifier) @_keyword (arguments) (#match? @_keyword "^def(macro|guard)p?$") (#set! kind macro)) @symbol
(call target: (identifier) @_keyword (arguments) (#match? @_keyword "^def(|macro|guard|delegate|n)$") (#set! exported)) @symbol

; Callbacks of OTP and LiveView, and the actions of a controller
(call target: (identifier) @_keyword (arguments . (_) @_head)
  (#eq? @_keyword "def") (#match? @_head "^handle_(call|cast|info|continue|event|params|in|async|message)\\(") (#set! role event_handler)) @symbol
(call target: (identifier) @_keyword (arguments . (_) @_head) (#eq? @_keyword "def") (#match? @_head "^terminate\\(") (#set! role deferred_cleanup)) @symbol
(call (arguments . (alias) @_module) (do_block (call target: (identifier) @_keyword (arguments . (_) @_head)) @symbol)
  (#match? @_module "Controller$") (#eq? @_keyword "def") (#match? @_head "^\\w+\\(.*conn") (#set! role event_handler))

; Types, callbacks of a behaviour, and attributes that hold a value
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute
  (arguments (binary_operator left: [(identifier) @symbol.name (call target: (_) @symbol.name)] operator: "::" @symbol.body)))
  (#any-of? @_attribute "type" "typep" "opaque") (#set! kind type)) @symbol
(unary_operator operator: "@" operand: (call target: (identifier) @_attribute
  (arguments [(binary_operator left: (call target: (_) @symbol.name)) (binary_operator left: (binary_operator left: (call target: (_) @symbol.name)))]))
  (#any-of? @_attribute "callback" "macrocallback") (#set! kind function)) @symbol
(do_block (unary_operator operator: "@" operand: (call target: (identifier) @symbol.name (arguments) @symbol.value)) @symbol
  (#not-match? @symbol.name "^((module|type|short)?doc|spec|impl|typep?|opaque|(macro)?callback|optional_callbacks|behaviour|derive|enforce_keys|deprecated|(module|describe)?tag|decorate|dialyzer|compile|(before|after)_compile|external_resource|on_load)$")
  (#set! kind constant) (#set! prefix "@"))

((after_block) @region (#not-match? @region "^after\\s+\\S+\\s*->") (#set! kind deferred_cleanup) (#set! name after) (#set! minor) (#set! transparent))
(call target: (dot) @region.name
  (#match? @region.name "^(Code\\.eval_\\w+|System\\.(cmd|shell)|:os\\.cmd|Port\\.open)$")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region

([(string) (sigil)] @region
 (#match? @region "^(~\\w)?\"+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
