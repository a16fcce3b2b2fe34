[(identifier) (alias)] @reference
(dot left: (atom) @reference)
((identifier) @self (#eq? @self "__MODULE__"))
(struct (_) @reference (#set! skip))

; Calls. A pipe gives its left side as the first argument, and `conn.assigns` is a member.
(call target: (_) @call.callee) @call
(call (arguments) @call.argument.each) @call
(binary_operator left: (_) @call.argument operator: "|>" right: (call) @call)
(binary_operator operator: "|>" right: (_) @pass.value) @pass
(dot left: (_) @member.object right: (identifier) @member.name) @member
(dot left: (_) @pass.value !right) @pass
(call target: (dot left: [(identifier) (call) (access_call)] right: (_)) @_field . (#set! skip)) @call
(access_call target: (_) @member.object key: (_) @member.index) @member
(access_call key: (atom) @member.name (#set! trim ":")) @member

; Special forms and attributes look like calls, but are none.
(call target: (identifier) @_keyword @reference
  (#match? @_keyword "^(def(p?|module|protocol|impl|struct|exception|macrop?|guardp?|delegate|np?|overridable)|alias|import|require|use|if|unless|case|cond|for|with|try|receive|quote|unquote(_splicing)?)$")
  (#set! skip)) @call
(unary_operator operator: "@" operand: [(identifier) @reference (call target: (_) @reference) @call] (#set! skip))
((unary_operator operator: "@") @scope (#match? @scope "^@(spec|typep?|opaque|(macro)?callback)\\s") (#set! opaque))

; Modules and named functions
(call target: (identifier) @_keyword (arguments . (alias) @class.name) (#any-of? @_keyword "defmodule" "defprotocol") (#set! self __MODULE__) (#set! static)) @class
(call target: (identifier) @_keyword (#eq? @_keyword "defimpl") (#set! self __MODULE__) (#set! static)) @class
(call target: (identifier) @_keyword
  (arguments . [(identifier) @function.name
                (call target: (_) @function.name (arguments) @function.parameter.each)
                (binary_operator left: [(identifier) @function.name (call target: (_) @function.name (arguments) @function.parameter.each)] operator: "when")
                (binary_operator)])
  (#match? @_keyword "^def(p?|macrop?|guardp?|delegate|np?)$")) @function
(call target: (identifier) @_keyword (arguments . [(call) @call (binary_operator left: (call) @call operator: "when")])
  (#match? @_keyword "^def(p?|macrop?|guardp?|delegate|np?)$") (#set! skip))
(call target: (identifier) @_keyword (do_block (_)? @function.result .) @function.body (#match? @_keyword "^def(p?|macrop?|np?)$")) @function
(call target: (identifier) @_keyword (arguments "," @function.body (keywords . (pair value: (_) @function.result))) (#match? @_keyword "^def(p?|macrop?|np?)$")) @function

; Anonymous functions, captures, and the block that a macro such as `test` or `get` takes
(anonymous_function . (stab_clause left: [(arguments) @function.parameter.each (binary_operator left: (arguments) @function.parameter.each)]? "->" @function.body)) @function
(anonymous_function . (stab_clause right: (body (_) @function.result .)) .) @function
(unary_operator operator: "&" (_) @function.result (#not-match? @function.result "^\\d+$") (#set! implicit "&1 &2 &3")) @function
(unary_operator operator: "&" operand: (integer)) @reference
(unary_operator operator: "&" operand: (binary_operator left: [(identifier) (call target: (dot) .)] @pass.value operator: "/" right: (integer))) @pass
(unary_operator operator: "&" operand: (binary_operator left: [(identifier) (call target: (dot) .) @call] operator: "/" right: (integer)) (#set! skip)) @function
(call target: (identifier) @_macro (do_block) @function @call.argument
  (#not-match? @_macro "^(def\\w*|if|unless|case|cond|for|with|try|receive|quote)$")) @call

; Patterns. Both sides of a `=` in a head bind.
(binary_operator left: (_) @declare.target operator: "=" right: (_) @declare.value) @declare
(binary_operator left: (_) @declare.target operator: "\\\\" right: (_) @declare.value) @declare
(binary_operator left: (_) @declare.target operator: "<-" right: (_) @declare.elements) @declare
(stab_clause left: [(arguments) @declare @declare.target.each (binary_operator left: (arguments) @declare @declare.target.each)]) @scope
(call target: (identifier) @_keyword (do_block (stab_clause left: (arguments) @declare)) (#eq? @_keyword "cond") (#set! skip))
[(stab_clause left: [(arguments (binary_operator left: (_) @pass.value operator: "=" right: (_) @pass.value) @pass)
                     (binary_operator left: (arguments (binary_operator left: (_) @pass.value operator: "=" right: (_) @pass.value) @pass))])]
(call target: (identifier) @_keyword
  (arguments . [(call (arguments (binary_operator left: (_) @pass.value operator: "=" right: (_) @pass.value) @pass))
                (binary_operator left: (call (arguments (binary_operator left: (_) @pass.value operator: "=" right: (_) @pass.value) @pass)))])
  (#match? @_keyword "^def"))
(stab_clause left: [(arguments (binary_operator operator: "=") @declare) (binary_operator left: (arguments (binary_operator operator: "=") @declare))] (#set! skip))
(call target: (identifier) @_keyword
  (arguments . [(call (arguments (binary_operator operator: "=") @declare)) (binary_operator left: (call (arguments (binary_operator operator: "=") @declare)))])
  (#match? @_keyword "^def") (#set! skip))
(call target: (identifier) @_keyword (#any-of? @_keyword "if" "unless" "case" "cond" "for" "with" "try")) @scope

; Collections
[(list) (tuple)] @list @list.item.each
[(map) (keywords)] @object
(map_content (keywords) @object (#set! skip))
(list . (keywords) @pass.value .) @pass
(pair key: (keyword) @property.name value: (_) @property.value (#set! trim ": ")) @property
(map_content (binary_operator left: (_) @property.name operator: "=>" right: (_) @property.value) @property)
(list (binary_operator left: (_) @pass.value operator: "|" right: (_) @pass.value) @pass)
[(block (_) @pass.value .) (binary_operator left: (_) @pass.value operator: "||" right: (_) @pass.value)] @pass

; Control flow
(do_block [(rescue_block (stab_clause) @try @try.handler) (catch_block (stab_clause) @try @try.handler)]) @try.from
([(rescue_block (stab_clause) @try) (catch_block (stab_clause) @try)] (#match? @try "^_\\w*(, _\\w*)?\\s*->\\s*(nil|:ok)\\s*$") (#set! empty) (#set! comments))
(call target: (identifier) @_keyword (arguments . (_) @guard.condition) (#any-of? @_keyword "if" "unless")) @guard

; Imports
(call target: (identifier) @_keyword (arguments . (alias) @import.module) (#any-of? @_keyword "alias" "import" "require" "use")) @import
(call target: (identifier) @_keyword (arguments . (alias)) (#eq? @_keyword "alias") (#set! local tail)) @import
(call target: (identifier) @_keyword (arguments . (alias)) (#eq? @_keyword "import") (#set! wildcard)) @import
(call target: (identifier) @_keyword (arguments . (alias) (keywords (pair key: (_) @_as value: (alias) @import.local)))
  (#any-of? @_keyword "alias" "require") (#match? @_as "^as:")) @import
(call target: (identifier) @_keyword (arguments . (dot left: (alias) @import.module right: (tuple (alias) @import @import.module)))
  (#eq? @_keyword "alias") (#set! local tail))
