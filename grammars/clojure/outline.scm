(comment) @comment

(list_lit . (sym_lit) @_form . (sym_lit name: (_) @symbol.name) . (_)? @symbol.body
  (#any-of? @_form "ns" "in-ns") (#set! kind namespace) (#set! transparent)) @symbol

; Whatever starts with `def` defines its first argument, as macros of libraries do by custom.
(list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @symbol.name)
  (#match? @_form "^def") (#not-match? @_form "^(defmethod|default|defer|defin[ei][ds]|deflate)") (#set! kind variable)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) . (_) @symbol.body (#any-of? @_form "def" "defonce" "defroutes" "deftest" "defprotocol" "definterface")) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) . (_) @symbol.value . (#any-of? @_form "def" "defonce")) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) . (str_lit) @symbol.doc . (_) (#match? @_form "^(ns|def(n-?|macro|multi|protocol|once)?)$")) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) (#any-of? @_form "defn" "defn-" "defmulti") (#set! kind function)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) (#eq? @_form "defmacro") (#set! kind macro)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) (#eq? @_form "deftest") (#set! kind test) (#set! role function)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) (#any-of? @_form "defprotocol" "definterface") (#set! kind interface)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) . (vec_lit) . (_)? @symbol.body (#any-of? @_form "defrecord" "deftype") (#set! kind class)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (sym_lit) @_name
  (#match? @_form "^def(n|macro|multi|protocol|record|type|once)?$") (#not-match? @_name ":private") (#set! exported)) @symbol
(list_lit . (sym_lit name: (_) @_form) . (kwd_lit) @symbol.name . (_) @symbol.body (#eq? @_form "def") (#set! kind spec) (#set! role type)) @symbol

(list_lit . (sym_lit) @_form @symbol.signature . (sym_lit) @symbol.signature (#match? @_form "^(ns|def(n-?|once|macro|multi|protocol|record|type|test|routes)?)$")) @symbol
(list_lit . (sym_lit) @_form . (sym_lit) . (str_lit)? . (map_lit)? . (vec_lit) @symbol.signature (#match? @_form "^def(n-?|macro|record|type)$")) @symbol
(list_lit . (sym_lit) @_form . (sym_lit) (list_lit . (vec_lit) @symbol.signature) (#match? @_form "^def(n-?|macro)$")) @symbol

; Each method of a multimethod is named after its dispatch value.
(list_lit . (sym_lit) @_form @symbol.signature . (sym_lit name: (_) @symbol.owner) @symbol.signature . (_) @symbol.name @symbol.signature . (vec_lit)? @symbol.signature
  (#eq? @_form "defmethod") (#set! kind method)) @symbol

; The methods of protocols, records and extensions
(list_lit . (sym_lit) @_form (list_lit . (sym_lit name: (_) @symbol.name) @symbol.signature . [(vec_lit) @symbol.signature (list_lit . (vec_lit) @symbol.signature)]) @symbol
  (#any-of? @_form "defprotocol" "definterface" "defrecord" "deftype" "extend-type" "extend-protocol" "reify" "proxy") (#set! kind method))
(list_lit . (sym_lit) @_form (list_lit (str_lit) @symbol.doc .) @symbol (#eq? @_form "defprotocol"))
(list_lit . (sym_lit) @_form . (sym_lit) @symbol.name . (_) @symbol.body
  (#any-of? @_form "extend-type" "extend-protocol") (#set! kind extension) (#set! role type)) @symbol

; The keys of an EDN file, and the tasks of Babashka
(source (map_lit (kwd_lit) @symbol @symbol.name . [(map_lit) (vec_lit) (set_lit) (list_lit) (str_lit) (num_lit) (bool_lit)] @symbol.to @symbol.body) (#set! kind field))
(source (map_lit (kwd_lit) @_section . (map_lit [(sym_lit) (kwd_lit)] @symbol @symbol.name . [(map_lit) (list_lit)] @symbol.to @symbol.body))
  (#any-of? @_section ":tasks" ":aliases" ":profiles" ":builds") (#set! kind field))

(list_lit . (sym_lit) @region.name (#eq? @region.name "comment") (#set! kind comment)) @region
(list_lit . (sym_lit) @region.name (#any-of? @region.name "finally" "with-open") (#set! kind deferred_cleanup) (#set! minor) (#set! transparent)) @region
(list_lit . (sym_lit name: (_) @region.name) (#any-of? @region.name "eval" "load-string" "sh" "shell") (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @region
(dis_expr (list_lit) @symbol (#set! skip))
