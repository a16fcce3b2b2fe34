[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @reference
(this) @self
((super) @self (#set! base))

; Scopes and declarations
[(statement_block) (switch_body) (for_statement) (for_in_statement) (catch_clause)] @scope
(variable_declarator name: (_) @declare.target value: (_)? @declare.value) @declare
(variable_declaration (variable_declarator) @declare (#set! scope function))
(catch_clause parameter: (_) @declare.target) @declare
(for_in_statement kind: _ left: (_) @declare.target right: (_) @declare.elements) @declare
(for_in_statement kind: "var" (#set! scope function)) @declare
(assignment_expression left: (_) @assign.target right: (_) @assign.value) @assign
(augmented_assignment_expression left: (_) @assign.target right: (_) @assign.value (#set! updates)) @assign
(update_expression argument: (_) @assign.target) @assign

; Functions
[(function_declaration name: (_) @function.name parameters: (_) @function.parameter.each body: (_) @function.body)
 (generator_function_declaration name: (_) @function.name parameters: (_) @function.parameter.each body: (_) @function.body)
 (arrow_function [parameters: (_) @function.parameter.each parameter: (_) @function.parameter] body: (_) @function.body @function.result)] @function
([(function_expression name: (_)? @function.name parameters: (_) @function.parameter.each body: (_) @function.body)
  (generator_function name: (_)? @function.name parameters: (_) @function.parameter.each body: (_) @function.body)] @function
 (#set! scope own) (#set! method))
([(function_declaration) (function_expression) (generator_function_declaration) (generator_function)] @function (#set! self own))
([(member_expression object: [(function_expression) @function (parenthesized_expression (function_expression) @function)])
  (arguments (function_expression) @function . (this))]
 (#set! self outer))
(method_definition parameters: (_) @function.parameter.each body: (_) @function.body (#set! method)) @function
([(function_declaration "async") (generator_function_declaration "async") (function_expression "async")
  (generator_function "async") (arrow_function "async") (method_definition "async")] @function
 (#set! async))
(return_statement (_) @return.value) @return

; Classes
[(class_declaration name: (_) @class.name) (class)] @class
(class_body (method_definition name: (_) @function.name) @function)
(method_definition "get" name: (_) (#set! getter)) @function
(class_body (method_definition name: (_) @_name) @function (#eq? @_name "constructor") (#set! constructor))

; Objects, lists and their patterns
[(object) (object_pattern)] @object
(object (pair key: (_) @_key value: (string) @object.label) (#any-of? @_key "name" "id")) @object
[(array) (array_pattern)] @list @list.item.each
(array_pattern "[" . "," (#set! hole)) @list
[(pair key: [(property_identifier) (string) (number)] @property.name value: (_) @property.value)
 (pair key: (computed_property_name) value: (_) @property.value)
 (pair_pattern key: [(property_identifier) (string) (number)] @property.name value: (_) @property.value)
 (pair_pattern key: (computed_property_name) value: (_) @property.value)] @property
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @property @property.name @property.value
((pair key: (_) @_key value: (object)) @property (#eq? @_key "methods") (#set! mixed))
(object (method_definition name: (_) @property.name) @property @property.value)
(object_assignment_pattern left: (_) @declare.target right: (_) @declare.value) @declare
(assignment_pattern left: (_) @declare.target right: (_) @declare.value) @declare
[(spread_element (_) @spread.value) (rest_pattern (_) @spread.value)] @spread
(member_expression object: (_) @member.object property: (_) @member.name) @member
(subscript_expression object: (_) @member.object index: (_) @member.index) @member

; Calls
(call_expression function: (_) @call.callee arguments: (_) @call.argument.each) @call
(new_expression constructor: (_) @call.callee arguments: (_)? @call.argument.each (#set! prefix "new ")) @call
((assignment_expression left: (member_expression object: (_) @_holder property: (_) @_slot) right: (_) @call.argument) @call
 (#match? @_slot "^(on[a-z]{4,}|render)$") (#not-eq? @_holder "this") (#not-match? @_holder "^[A-Z]\\w*\\.prototype$")
 (#set! keyword "assigned handler") (#set! transparent))
(await_expression (_) @await.value) @await
(for_in_statement "await" right: (_) @await @await.value)
(expression_statement [(call_expression) (new_expression) (binary_expression) (ternary_expression) (parenthesized_expression)] @discard.value) @discard
(unary_expression operator: "void" argument: (_) @discard.value (#set! explicit)) @discard

; Expressions that hand a value on
(parenthesized_expression (_) @pass.value .) @pass
(ternary_expression consequence: (_) @pass.value alternative: (_) @pass.value) @pass
(binary_expression left: (_) @pass.value operator: ["||" "??"] right: (_) @pass.value) @pass
(binary_expression operator: "&&" right: (_) @pass.value (#set! conditional)) @pass

; Control flow
(try_statement body: (_) @try.body handler: (catch_clause body: (_) @try.handler)? finalizer: (_)? @try.finally) @try
(if_statement condition: (_) @guard.condition alternative: (_)? @guard.else) @guard
(ternary_expression condition: (_) @guard.condition alternative: (_) @guard.else) @guard
(switch_statement value: (_) @switch.subject body: (_) @switch.case.each (#set! falls) (#set! breaks)) @switch
(switch_statement body: (_ [(switch_case value: (_) @switch.value) (switch_default) @switch.default])) @switch
[(for_statement condition: (expression_statement (_) @loop.condition)? increment: (_)? @loop.update body: (_) @loop.body)
 (for_in_statement body: (_) @loop.body) (while_statement condition: (_) @loop.condition body: (_) @loop.body)] @loop
(for_statement condition: (empty_statement) (#set! endless)) @loop
(do_statement body: (_) @loop.body condition: (_) @loop.condition (#set! last)) @loop
(labeled_statement label: (_) @target.name) @target
(return_statement) @return
(break_statement label: (_)? @exit.label (#set! breaks)) @exit
(continue_statement label: (_)? @exit.label (#set! again)) @exit
(throw_statement (#set! throws)) @exit
(unary_expression operator: "!" argument: (_) @test.operand (#set! not)) @test
(binary_expression left: (_) @test.operand operator: "&&" right: (_) @test.operand (#set! and)) @test
(binary_expression left: (_) @test.operand operator: ["||" "??"] right: (_) @test.operand (#set! or)) @test
(binary_expression left: (_) @test.operand operator: ["==" "==="] right: (_) @test.operand (#set! equal)) @test
(binary_expression left: (_) @test.operand operator: ["!=" "!=="] right: (_) @test.operand (#set! unequal)) @test

; Imports
(import_statement (import_clause (identifier) @import @import.local) source: (_) @import.module (#set! name default))
(import_statement (import_clause (namespace_import (identifier) @import.local) @import) source: (_) @import.module)
(import_statement
  (import_clause (named_imports [(import_specifier name: (_) @import.name @import.local !alias)
                                 (import_specifier name: (_) @import.name alias: (_) @import.local)] @import))
  source: (_) @import.module)
(import_statement . source: (_) @import.module) @import
(call_expression function: (import) arguments: (arguments . (string) @import.module)) @import
(call_expression function: (identifier) @_require arguments: (arguments . (string) @import.module .) (#eq? @_require "require")) @import

; Exports
(export_statement declaration: (_ name: (_) @export.declared)) @export
(export_statement declaration: (_ (variable_declarator name: (_) @export.declared))) @export
(export_statement "default" [declaration: (_) value: (_)] @export.value (#set! default)) @export
[(export_specifier name: (_) @export.value @export.name !alias)
 (export_specifier name: (_) @export.value alias: (_) @export.name)] @export
(export_statement (export_clause (export_specifier name: (_) @import @import.name)) source: (_) @import.module)
(export_statement "*" source: (_) @import @import.module @export.value (#set! all)) @export
(export_statement (namespace_export (_) @export.name) source: (_) @import @import.module @export.value) @export
(assignment_expression left: (member_expression) @_exports right: (_) @export.value
  (#eq? @_exports "module.exports") (#set! all) (#set! default)) @export
(assignment_expression left: (member_expression object: (_) @_exports property: (_) @export.name) right: (_) @export.value
  (#any-of? @_exports "exports" "module.exports")) @export
