[(expression/variable) (constructor)] @reference
(infix_id (variable) @reference)
(qualified module: (module (module_id) @reference @member.object .) id: (_) @member.name) @member
((name) @reference (#set! type))

(pattern/variable) @declare @declare.target
(as bind: (variable) @declare @declare.target)
(local_binds (bind name: (variable) @declare.target match: (match expression: (_) @declare.value)) @declare)
(do (bind pattern: (variable) @declare.target expression: (_) @declare.value) @declare)
[(do) (let_in) (alternative) (list_comprehension)] @scope

; A signature and the equations below it are one function.
([(function name: [(variable) @function.name (prefix_id (operator) @function.name)] patterns: (_) @function.parameter.each match: (_) @function.body)
  (function (infix operator: [(operator) @function.name (infix_id (variable) @function.name)]) match: (_) @function.body)] @function
 (#set! clause))
([(declarations [(signature name: [(variable) @function.name (prefix_id (operator) @function.name)])
                 (bind name: [(variable) @function.name (prefix_id (operator) @function.name)] match: (_) @function.body)] @function)
  (class_declarations [(signature name: [(variable) @function.name (prefix_id (operator) @function.name)])
                       (bind name: [(variable) @function.name (prefix_id (operator) @function.name)] match: (_) @function.body)] @function)
  (instance_declarations [(signature name: [(variable) @function.name (prefix_id (operator) @function.name)])
                          (bind name: [(variable) @function.name (prefix_id (operator) @function.name)] match: (_) @function.body)] @function)
  (local_binds (signature name: (variable) @function.name) @function . (function))]
 (#set! clause))
(lambda patterns: (_) @function.parameter.each expression: (_) @function.body @function.result) @function
(lambda_case alternatives: (_) @function.body) @function
[(data_type name: (_) @declare.target) (newtype name: (_) @declare.target) (type_synomym name: (_) @declare.target) (class name: (_) @declare.target)] @declare
((instance) @class (#set! static))

; An action that is handed to a function runs when that function says so.
(infix operator: (operator) @_apply right_operand: (do) @function (#eq? @_apply "$"))
(apply argument: [(do) @function (parens expression: (do) @function)])
([(infix operator: (operator) @_apply right_operand: (do) @scope) (apply argument: [(do) @scope (parens expression: (do) @scope)])]
 (#eq? @_apply "$") (#set! skip))

; `f a b` is one call, which takes its arguments one at a time.
(expression/apply function: (_) @call.callee argument: (_) @call.argument) @call
(infix left_operand: (_) @call.callee operator: (operator) @_apply right_operand: (_) @call.argument (#eq? @_apply "$") (#set! curried)) @call
(expression/apply (#set! curried)) @call
(expression/infix left_operand: (_) @call.argument operator: (infix_id (_) @call.callee) right_operand: (_) @call.argument) @call
(do (exp [(variable) (qualified)] @call @call.callee))
(parens expression: (_) @pass.value) @pass

((import module: (_) @import.module alias: (_)? @import.local) @import (#match? @import "\\b(hiding|qualified|as)\\b|^[^(]*$|\\(\\s*\\)"))
((import !names) @import (#not-match? @import "\\bqualified\\b") (#set! wildcard))
(import "hiding" (#set! wildcard)) @import
((import module: (_) @import.module names: (_ (import_name . [(variable) (name)] @import.name @import.local) @import)) @_whole
 (#not-match? @_whole "\\b(hiding|qualified|as)\\b"))

(export [variable: (variable) type: (name)] @export.name @export.value @reference) @export
(haskell (header !exports) (declarations (_ name: [(variable) (name)] @export @export.declared)))
