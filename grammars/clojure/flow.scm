(sym_lit !namespace name: (_) @reference)
(sym_lit namespace: (_) @member.object @reference name: (_) @member.name) @member
(sym_lit meta: (_) !namespace name: (_) @pass.value) @pass
[(derefing_lit value: (_) @pass.value) (var_quoting_lit value: (_) @pass.value)] @pass
([(dis_expr) (meta_lit)] @scope (#set! opaque))

; A list is a call, unless it is a special form or only data.
(list_lit . (sym_lit) @call.callee) @call
(list_lit . (sym_lit) (_) @call.argument) @call
(list_lit . (sym_lit) @_form
  (#match? @_form "^(def(n-?|once|macro|multi|method|protocol|record|type|interface|test|routes)?|ns|fn|let|letfn|loop|recur|if|do|when|cond|case|try|catch|finally|throw|and|or|for|doseq|(if|when)-(let|not|some)|(some|cond)?->>?|require|comment|reify|extend-(type|protocol))$")
  (#set! skip)) @call
(quoting_lit (list_lit) @call (#set! skip))
(anon_fn_lit . (sym_lit) @call @call.callee)

; Definitions
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @declare.target) (_)? @declare.value . (#any-of? @_form "def" "defonce" "defmulti")) @declare
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @function.name) (#any-of? @_form "defn" "defn-" "defmacro" "deftest")) @function
(list_lit . (sym_lit) @_form . (sym_lit) . (str_lit)? . (map_lit)? . (vec_lit) @function.parameter.each . (_)? @function.body
  (#any-of? @_form "defn" "defn-" "defmacro")) @function
(list_lit . (sym_lit) @_form . (sym_lit) . [(str_lit) (list_lit)] @function.body (#any-of? @_form "defn" "defn-" "defmacro" "deftest")) @function
(list_lit . (sym_lit) @_form . (sym_lit) . (_) . (vec_lit) @function.parameter.each . (_)? @function.body (#eq? @_form "defmethod")) @function
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @reference) (#eq? @_form "defmethod") (#set! skip))
(list_lit . (sym_lit) @_form . (sym_lit)? . (vec_lit) @function.parameter.each . (_)? @function.body (#eq? @_form "fn")) @function
(list_lit . (sym_lit) @_form . (sym_lit)? . (list_lit) @function.body (#eq? @_form "fn")) @function
(list_lit . (sym_lit) @_form (_) @function.result . (#any-of? @_form "defn" "defn-" "fn")) @function
((anon_fn_lit) @function (#set! implicit "% %1 %2 %3 %&"))
(list_lit . (sym_lit) @_form (list_lit . (vec_lit) (list_lit . (sym_lit) @_fn) @return @return.value .) (#any-of? @_form "defn" "defn-") (#eq? @_fn "fn"))
(list_lit . (sym_lit) @_form (list_lit . (vec_lit) @declare @declare.target.each) @scope (#any-of? @_form "defn" "defn-" "defmacro" "fn"))
(list_lit . (sym_lit) @_form (list_lit . (sym_lit) . (vec_lit) @function.parameter.each . (_)? @function.body) @function
  (#any-of? @_form "defrecord" "deftype" "extend-type" "extend-protocol" "reify" "proxy"))
(list_lit . (sym_lit) @_form (list_lit . (sym_lit) . [(vec_lit) (list_lit . (vec_lit))]) @call
  (#any-of? @_form "defprotocol" "definterface" "defrecord" "deftype" "extend-type" "extend-protocol" "reify" "proxy") (#set! skip))

; A macro that runs its body elsewhere is a call that takes itself as a function.
(list_lit . (sym_lit name: (_) @_form) . (_) @function.body (#any-of? @_form "future" "go" "go-loop" "thread") (#set! kind task)) @function @call @call.argument
(list_lit . (sym_lit name: (_) @_verb) . (str_lit) @call.label . (_) @function.parameter . (_) @function.body
  (#any-of? @_verb "GET" "POST" "PUT" "PATCH" "DELETE" "ANY") (#set! kind event_handler)) @function @call @call.argument

; A query cannot count, so a name before a name or a pattern may be a value: it declares only if nothing else has.
(list_lit . (sym_lit) @_form . (vec_lit) (#match? @_form "^(let|loop|go-loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first))$")) @scope
(list_lit . (sym_lit) @_form . (vec_lit [(sym_lit) (vec_lit) (map_lit)] @declare @declare.target . [(sym_lit) (vec_lit) (map_lit)])
  (#match? @_form "^(let|loop|go-loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first))$") (#set! scope nearest))
(list_lit . (sym_lit) @_form .
  (vec_lit [(sym_lit) (vec_lit) (map_lit)] @declare @declare.target . [(list_lit) (anon_fn_lit) (derefing_lit) (str_lit) (num_lit) (nil_lit) (bool_lit)] @declare.to @declare.value)
  (#match? @_form "^(let|loop|go-loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first))$"))

(vec_lit) @list @list.item.each
(map_lit) @object
(map_lit (kwd_lit name: (_) @property.name) @property . [(list_lit) (anon_fn_lit) (sym_lit) (vec_lit) (map_lit)] @property.to @property.value)

; Imports, in `ns` and in a call of `require`
(list_lit . [(kwd_lit) (sym_lit)] @_require
  [(sym_lit) @import @import.module (vec_lit . [(sym_lit) (str_lit)] @import @import.module)
   (quoting_lit [(sym_lit) @import @import.module (vec_lit . [(sym_lit) (str_lit)] @import @import.module)])]
  (#any-of? @_require ":require" ":require-macros" ":use" "require"))
(list_lit . [(kwd_lit) (sym_lit)] @_require
  [(vec_lit . (_) @import (kwd_lit) @_as . (sym_lit) @import.local) (quoting_lit (vec_lit . (_) @import (kwd_lit) @_as . (sym_lit) @import.local))]
  (#any-of? @_require ":require" ":require-macros" "require") (#any-of? @_as ":as" ":as-alias"))
(vec_lit . [(sym_lit) (str_lit)] @import.module (kwd_lit) @_refer . (vec_lit (sym_lit) @import @import.name @import.local) (#any-of? @_refer ":refer" ":only"))
(vec_lit . (sym_lit) @import (kwd_lit) @_refer . (kwd_lit) @_all (#eq? @_refer ":refer") (#eq? @_all ":all") (#set! wildcard))
(list_lit . (kwd_lit) @_import
  [(list_lit . (sym_lit) @import.module (sym_lit) @import @import.name @import.local) (vec_lit . (sym_lit) @import.module (sym_lit) @import @import.name @import.local)]
  (#eq? @_import ":import"))
(list_lit . (kwd_lit) @_import (sym_lit) @import @import.module (#eq? @_import ":import") (#set! local tail))
(list_lit . (kwd_lit) @_import (list_lit) @call (#eq? @_import ":import") (#set! skip))
