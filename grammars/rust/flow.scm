[(identifier) (shorthand_field_identifier)] @reference
((type_identifier) @reference (#set! type))
((self) @self)
([(identifier) (type_identifier)] @self (#eq? @self "Self") (#set! static))
([(lifetime (identifier) @reference) (label (identifier) @reference)] (#set! skip))
([(identifier) (type_identifier)] @reference (#eq? @reference "Self") (#set! skip))

; Scopes and declarations
[(block) (if_expression) (while_expression) (for_expression) (match_arm) (function_signature_item)] @scope
(mod_item name: (_) @declare.target body: (_) @scope) @declare
([(function_item body: (_) @scope) (closure_expression body: (block) @scope) (async_block (block) @scope)] (#set! skip))
[(let_declaration pattern: (_) @declare.target type: (_)? @declare.type value: (_)? @declare.value)
 (let_condition pattern: (_) @declare.target value: (_) @declare.value)
 (for_expression pattern: (_) @declare.target value: (_) @declare.elements)
 (parameter pattern: (_) @declare.target type: (_) @declare.type)
 (const_item name: (_) @declare.target type: (_) @declare.type value: (_)? @declare.value)
 (static_item name: (_) @declare.target type: (_) @declare.type value: (_)? @declare.value)
 (field_declaration name: (_) @declare.target type: (_) @declare.type)
 (type_item name: (_) @declare.target type: (_) @declare.type)
 (macro_definition name: (_) @declare.target)] @declare
(match_expression value: (_) @declare.value body: (_ (match_arm pattern: (match_pattern . (_) @declare.target) @declare))
  (#not-match? @declare.target "(^|::)[A-Z]\\w*$"))
[(assignment_expression left: (_) @assign.target right: (_) @assign.value)
 (compound_assignment_expr left: (_) @assign.target right: (_) @assign.value)] @assign

; Patterns. `Some(x)` and its like are the value that they wrap.
[(tuple_pattern) (slice_pattern)] @list @list.item.each
(tuple_struct_pattern type: (_) (_) @pass.value) @pass
[(ref_pattern (_) @pass.value) (mut_pattern (_) @pass.value .) (reference_pattern (_) @pass.value .)
 (captured_pattern (_) @pass.value) (or_pattern (_) @pass.value)] @pass
(struct_pattern) @object
(struct_pattern type: (_) @discard)
[(field_pattern name: (shorthand_field_identifier) @property.name @property.value)
 (field_pattern name: (field_identifier) @property.name pattern: (_) @property.value)] @property

; Functions
(function_item name: (_) @function.name parameters: (_ [(parameter) (self_parameter)] @function.parameter)) @function
(function_item name: (_) @function.name return_type: (_)? @function.type body: (_) @function.body @function.result) @function
(function_item parameters: (_ [(self_parameter) (parameter pattern: (self))] @function.receiver)) @function
(closure_expression parameters: (_) @function.parameter.each body: (_) @function.body @function.result) @function @function.reference
(async_block (block) @function.body @function.result) @function @function.reference
[(closure_expression "move") (async_block "move")] @function @function.move
([(function_item (function_modifiers "async")) (closure_expression "async") (async_block)] @function (#set! async))
(return_expression (_) @return.value) @return

; Types
([(struct_item name: (_) @class.name) (enum_item name: (_) @class.name) (union_item name: (_) @class.name)
  (trait_item name: (_) @class.name) (impl_item trait: (_)? @class.base type: (_) @class.reopens)] @class
 (#set! self self))
[(reference_type type: (_) @pass.value) (pointer_type type: (_) @pass.value) (dynamic_type trait: (_) @pass.value)
 (generic_type_with_turbofish type: (_) @pass.value) (generic_function function: (_) @pass.value)] @pass
(generic_type type: (_) @pass.value (#not-match? @pass.value "(^|::)(Arc|Rc|Box|Pin|Option|Result|Mutex|RwLock|RefCell)$")) @pass
(generic_type type: (_) @_wrapper type_arguments: (_ . (_) @pass.value)
  (#match? @_wrapper "(^|::)(Arc|Rc|Box|Pin|Option|Result|Mutex|RwLock|RefCell)$")) @pass
(generic_type type: (_) @_list type_arguments: (_ (_) @list.item .) (#match? @_list "^(Vec|VecDeque|HashMap|BTreeMap)$")) @list

; Literals and members
(struct_expression name: (_) @object.type) @object
(field_initializer field: (_) @property.name value: (_) @property.value) @property
(shorthand_field_initializer (_) @property.name @property.value) @property
(base_field_initializer (_) @spread.value) @spread
[(array_expression) (tuple_expression)] @list @list.item.each
[(field_expression value: (_) @member.object field: (field_identifier) @member.name)
 (field_expression value: (_) @member.object field: (integer_literal) @member.index)
 (index_expression . (_) @member.object (_) @member.index)
 (scoped_identifier path: (_) @member.object name: (_) @member.name)
 (scoped_type_identifier path: (_) @member.object name: (_) @member.name)] @member

; Calls
(call_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call
; A wrapper is the value inside it, so that a boxed closure is named by where the box goes.
(call_expression function: (_) @_wrapper arguments: (_ . (_) @pass.value .)
  (#match? @_wrapper "^(Some|Ok|(Box|Arc|Rc|Mutex|RwLock|RefCell)::new|Box::pin)$")) @pass
(call_expression function: (_) @_wrapper arguments: (_ . (_) .)
  (#match? @_wrapper "^(Some|Ok|(Box|Arc|Rc|Mutex|RwLock|RefCell)::new|Box::pin)$") (#set! skip)) @call
(await_expression (_) @await.value) @await
(expression_statement (call_expression) @discard.value) @discard

; The input of a macro is only tokens. Its names, calls and format strings are read as well as tokens allow.
(macro_invocation macro: (_) @call.callee) @call
(macro_invocation macro: (_) @_name (token_tree) @list.item.each (#eq? @_name "vec")) @list
(macro_invocation macro: (_) @_name (#eq? @_name "vec") (#set! skip)) @call
(token_tree (identifier) @call @call.callee . (token_tree) @_arguments (#match? @_arguments "^\\("))
(token_tree [(identifier) (self) (token_tree)] @member.object . ["." "::"] . (identifier) @member @member.name)
(token_tree (string_literal) @reference (#set! within "(?<=(?<!\\{)\\{)[\\p{L}_][\\p{L}\\p{N}_]*(?=[}:])"))
[(attribute_item) (inner_attribute_item) (macro_rule)] @opaque

; Expressions that hand a value on
(block [(identifier) (self) (scoped_identifier) (field_expression) (index_expression) (call_expression) (await_expression)
        (closure_expression) (async_block) (struct_expression) (tuple_expression) (array_expression) (macro_invocation)
        (parenthesized_expression) (reference_expression) (unary_expression) (try_expression) (type_cast_expression)
        (generic_function) (block) (unsafe_block) (if_expression) (match_expression)] @pass.value .) @pass
[(parenthesized_expression (_) @pass.value) (reference_expression value: (_) @pass.value) (unary_expression "*" (_) @pass.value)
 (try_expression (_) @pass.value) (type_cast_expression value: (_) @pass.value) (unsafe_block (block) @pass.value)
 (block (expression_statement [(if_expression) (match_expression) (unsafe_block)] @pass.value) .)
 (if_expression consequence: (_) @pass.value alternative: (else_clause (_) @pass.value))
 (match_expression body: (_ (match_arm value: (_) @pass.value)))] @pass

; Control flow
(if_expression condition: (_) @guard.condition) @guard
(if_expression alternative: (_) @guard.else) @guard
(match_expression body: (_) @switch.case.each (#set! blocks)) @switch
(return_expression) @return
(break_expression (#set! breaks)) @exit
(continue_expression (#set! again)) @exit
[(for_expression body: (_) @loop.body) (while_expression body: (_) @loop.body) (loop_expression body: (_) @loop.body)] @loop

; Imports. Each leaf of a `use` tree gets the paths of the lists around it.
(mod_item name: (_) @import.module @import.local !body) @import
(extern_crate_declaration name: (_) @import.module alias: (_)? @import.local (#set! local tail)) @import
(use_declaration argument: (identifier) @import @import.module @import.local)
(use_declaration argument: (use_as_clause path: [(identifier) (crate) (super)] @import.module alias: (_) @import.local) @import)
[(use_declaration argument: (scoped_identifier path: (_) @import.module name: (_) @import.name @import.local) @import)
 (use_list (scoped_identifier path: (_) @import.module name: (_) @import.name @import.local) @import)
 (use_list (identifier) @import @import.name @import.local)
 (use_list (use_as_clause path: (identifier) @import.name alias: (_) @import.local) @import)]
(use_as_clause path: (scoped_identifier path: (_) @import.module name: (_) @import.name) alias: (_) @import.local) @import
(use_as_clause path: (self) alias: (_) @import.local) @import
(use_list (self) @import (#set! local tail))
(use_wildcard (_)? @import.module (#set! wildcard)) @import
(use_declaration (visibility_modifier) argument: (use_wildcard) @export @export.value (#set! all))
([(scoped_use_list path: (_) @import.module list: (_ (_) @import))
  (scoped_use_list path: (_) @import.module list: (_ (scoped_use_list list: (_ (_) @import))))
  (scoped_use_list path: (_) @import.module list: (_ (scoped_use_list list: (_ (scoped_use_list list: (_ (_) @import))))))
  (scoped_use_list path: (_) @import.module
    list: (_ (scoped_use_list list: (_ (scoped_use_list list: (_ (scoped_use_list list: (_ (_) @import))))))))]
 (#set! separator "::"))
([(use_declaration argument: [(scoped_identifier) (use_as_clause) (use_wildcard)] @import) (use_list (_) @import)] (#set! qualified))
(use_list (scoped_use_list) @import (#set! skip))
(scoped_use_list path: (_) @opaque)
; In an inline module, `super` is this file, whose names are in scope anyway.
(mod_item body: (_ (use_declaration argument: [
  (use_wildcard (super)) @import (scoped_identifier path: (super)) @import (scoped_use_list path: (super) list: (_ (identifier) @import))]))
  (#set! skip))

; A path needs no `use`.
([(scoped_identifier path: (_) @import.module name: (_) @import.name) (scoped_type_identifier path: (_) @import.module name: (_) @import.name)] @import
 (#match? @import.module "^(crate|super|self)(::[a-z_]\\w*)*$"))
(scoped_type_identifier path: (_) @_path (#match? @_path "^(crate|super|self)(::[a-z_]\\w*)*$") (#set! type)) @import
([(scoped_identifier path: (_) @_path) (scoped_type_identifier path: (_) @_path)] @member (#match? @_path "^(crate|super|self)(::[a-z_]\\w*)*$") (#set! skip))
([(scoped_identifier path: (identifier) @reference) (scoped_type_identifier path: (identifier) @reference)]
 (#match? @reference "^[a-z]") (#not-match? @reference "^([iuf]\\d+|[iu]size|str|char|bool)$") (#set! bare module))
