; A bare name is a call unless it is a variable.
((identifier) @reference (#not-any-of? @reference "private" "protected" "public" "module_function") (#set! bare call))
(setter (identifier) @reference (#set! skip))
(call method: (identifier) @reference (#set! bare name) (#set! method))
(constant) @reference
[(instance_variable) (class_variable) (global_variable)] @reference
(self) @self
((super) @self (#set! base))

; Assignment declares, unless a block sees the variable already.
([(assignment left: [(identifier) (constant) (left_assignment_list)] @declare.target right: (_) @declare.value)
  (operator_assignment left: (identifier) @declare.target right: (_) @declare.value)
  (for pattern: (_) @declare.target value: (in (_) @declare.elements))
  (exception_variable (_) @declare.target)
  (in_clause pattern: (identifier) @declare.target)
  (array_pattern (identifier) @declare.target)
  (as_pattern name: (_) @declare.target)
  (keyword_pattern value: (identifier) @declare.target)
  (keyword_pattern key: (hash_key_symbol) @declare.target !value)] @declare
 (#set! scope nearest))
(assignment left: (constant) (#set! static)) @declare
[(assignment left: [(instance_variable) (class_variable) (global_variable) (call) (element_reference)] @assign.target right: _ @assign.value)
 (operator_assignment left: [(instance_variable) (class_variable) (global_variable) (element_reference)] @assign.target right: _ @assign.value)] @assign
(assignment left: (call receiver: (_) @member.object method: (_) @member.name) @member)
(assignment left: (call) @call (#set! skip))

; Every method takes a block, which is passed by the keyword `&block`.
([(method name: (_) @function.name parameters: (_)? @function.parameter.each body: (_)? @function.body)
  (singleton_method name: (_) @function.name parameters: (_)? @function.parameter.each body: (_)? @function.body)] @function
 (#set! sealed) (#set! implicit "&block"))
(method name: (_) @_name (#eq? @_name "initialize") (#set! constructor)) @function
[(method "end" @function.body) (singleton_method "end" @function.body)] @function
[(method body: (body_statement (_) @function.result .)) (singleton_method body: (body_statement (_) @function.result .))] @function
(block_parameter "&" @declare.value @reference name: (_)? @declare.target (#set! name "&block")) @declare
(yield "yield" @call.callee @reference (argument_list)? @call.argument.each (#set! name "&block") (#set! bare name)) @call
([(optional_parameter name: (_) @declare.target value: (_) @declare.value)
  (keyword_parameter name: (_) @declare.target value: (_)? @declare.value)
  (hash_splat_parameter name: (_) @declare.target)] @declare)
(splat_parameter name: (_) @declare.target (#set! rest)) @declare
(return (argument_list (_) @return.value)) @return

; Blocks and lambdas
(call block: [(block parameters: (_)? @function.parameter.each body: (_)? @function.body)
              (do_block parameters: (_)? @function.parameter.each body: (_)? @function.body)] @function)
(call block: [(block !parameters) (do_block !parameters)] @function (#set! implicit "it _1"))
(call block: [(block body: (_ (_) @function.result .)) (do_block body: (_ (_) @function.result .))] @function)
(lambda parameters: (_)? @function.parameter.each body: (_) @function.body) @function
(lambda body: (_ body: (_ (_) @function.result .))) @function
(call !receiver method: (identifier) @_sig block: (_) @function (#eq? @_sig "sig") (#set! unlisted))

; Classes and modules
(class name: [(constant) @class.name (scope_resolution name: (_) @class.name)] superclass: (_ (_) @class.base)? (#set! self self)) @class
(module name: [(constant) @class.name (scope_resolution name: (_) @class.name)] (#set! self self) (#set! static)) @class
(class body: (_ (call !receiver method: (identifier) @_mixin arguments: (_ [(constant) (scope_resolution)] @class.base)))
  (#any-of? @_mixin "include" "extend" "prepend")) @class
(call !receiver method: (identifier) @_attribute arguments: (argument_list (simple_symbol) @declare @declare.target)
  (#any-of? @_attribute "attr_reader" "attr_accessor") (#set! trim ":"))

; Collections and their patterns
[(array) (left_assignment_list) (right_assignment_list) (destructured_parameter) (destructured_left_assignment)] @list @list.item.each
(hash) @object
(hash (pair key: [(hash_key_symbol) (simple_symbol) (string)] @property.name value: (_) @property.value) @property (#set! trim ":"))
(pair key: (hash_key_symbol) @reference !value)
[(splat_argument (_) @spread.value) (hash_splat_argument (_) @spread.value) (rest_assignment (_) @spread.value)] @spread
(element_reference object: (_) @member.object . (_)? @member.index) @member
(element_reference object: (_) . (simple_symbol) @member.name . (#set! trim ":")) @member
(scope_resolution scope: (_) @member.object name: (_) @member.name) @member
(scope_resolution !scope name: (_) @pass.value) @pass

; Calls
(call !receiver method: (_) @call.callee) @call
(call receiver: (_) @call.receiver method: (_) @call.name) @call
(call receiver: (_) @call.callee !method) @call
(call arguments: (_) @call.argument.each) @call
(call arguments: (_ . [(simple_symbol) (constant) (scope_resolution)] @call.label) block: (_) (#set! trim ":")) @call
(call method: (identifier) @_task arguments: (_ . (pair key: _ @call.label)) (#any-of? @_task "task" "file" "multitask") (#set! trim ":")) @call
(call block: (_) @call.argument @argument @argument.value (#set! name "&block")) @call
(block_argument (_) @argument.value (#set! name "&block")) @argument
(argument_list (pair key: (hash_key_symbol) @argument.name value: (_) @argument.value) @argument)

; `Cart.new(x)` runs the class.
(call receiver: [(constant) (scope_resolution) (self)] @call.callee method: (identifier) @_new (#eq? @_new "new")) @call
(call receiver: (call receiver: (self) @call.callee method: (_) @_class) method: (identifier) @_new (#eq? @_class "class") (#eq? @_new "new")) @call
; So does a bare `new`.
(call !receiver method: (identifier) @self (#eq? @self "new"))
([(body_statement (identifier) @self @call @call.callee) (call receiver: (identifier) @self @call @call.callee)
  (assignment right: (identifier) @self @call @call.callee) (operator_assignment right: (identifier) @self @call @call.callee)]
 (#eq? @self "new"))
((identifier) @reference (#eq? @reference "new") (#set! skip))

; Expressions that hand a value on
(parenthesized_statements (_) @pass.value .) @pass
(conditional consequence: (_) @pass.value alternative: (_) @pass.value) @pass
(binary left: _ @pass.value operator: "||" right: _ @pass.value) @pass
(call !receiver method: (identifier) @_maker block: (_) @pass.value (#any-of? @_maker "lambda" "proc")) @pass
(call !receiver method: (identifier) @_maker block: (_) @argument (#any-of? @_maker "lambda" "proc") (#set! skip)) @call

; Control flow.
[(begin (rescue) @try @try.handler) (body_statement (rescue) @try @try.handler)] @try.from
((rescue !body) @try (#not-match? @try "#") (#set! empty) (#set! comments))
((rescue !body) @try . (comment) (#set! empty false))
((body_statement (rescue !body) @try .) . (comment) (#set! empty false))
(rescue_modifier body: (_) @try.body handler: (_) @try.handler) @try
[(if condition: (_) @guard.condition) (unless condition: (_) @guard.condition) (conditional condition: (_) @guard.condition)] @guard
[(if alternative: (_) @guard.else) (unless alternative: (_) @guard.else) (conditional alternative: (_) @guard.else)] @guard
[(if_modifier body: (_) @guard.then condition: (_) @guard.condition) (unless_modifier body: (_) @guard.then condition: (_) @guard.condition)] @guard
([(unless) (unless_modifier)] @guard (#set! unless))
(case [(when) (else) @switch.default] @switch.case) @switch
(return "return") @return
(break "break" (#set! breaks)) @exit
(next "next" (#set! again)) @exit
[(for body: (_) @loop.body) (while body: (_) @loop.body) (until body: (_) @loop.body)] @loop

; Imports
(call !receiver method: (identifier) @_require arguments: (_ (string) @import.module .)
  (#any-of? @_require "require" "require_relative" "load" "autoload") (#set! wildcard)) @import
(call !receiver method: (identifier) @_require arguments: (_ (string) .) (#any-of? @_require "require" "require_relative" "load" "autoload") (#set! skip)) @call
