[(lifetime) (label)] @label
(enum_variant name: (_) @label)
(macro_rule right: (_) @words)
(macro_rule left: (_) @label)
(attribute_item (attribute arguments: (_ (identifier) @words)))
(attribute_item (attribute . (identifier) @label))
(trait_item bounds: (_ [(type_identifier) (generic_type) (scoped_type_identifier)] @class.implements)) @class
(type_cast_expression type: (_) @pass.type) @pass

(type_parameter name: (_) @open)
; A generic type may lend the methods of its argument, as a smart pointer does.
(generic_type type: [(type_identifier) @open (scoped_type_identifier name: (_) @open)]
  (#not-match? @open "^(Vec|VecDeque|Hash(Map|Set)|BTree(Map|Set))$"))
