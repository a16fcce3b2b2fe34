[(variable_name) (command_name)] @reference

; A variable is global unless it is declared.
(variable_assignment name: (variable_name) @assign.target value: (_)? @assign.value) @assign
(program (variable_assignment name: (variable_name) @declare.target) @declare)
(declaration_command ["local" "declare" "typeset"] [(variable_name) @declare.target (variable_assignment name: (variable_name) @declare.target)]) @declare
(program (declaration_command (variable_assignment name: (variable_name) @declare.target)) @declare)
(for_statement variable: (_) @declare.target (#set! scope nearest)) @declare
[(simple_expansion (variable_name) @pass.value) (expansion . (variable_name) @pass.value) (string . [(simple_expansion) (expansion)] @pass.value .)] @pass

(function_definition name: (_) @function.name body: (_) @function.body) @function

(command name: (_) @call.callee) @call
(command argument: (_) @call.argument) @call
(command name: (_) @_trap . argument: (word) @reference (#eq? @_trap "trap") (#not-match? @reference "^-"))

[(for_statement body: (_) @loop.body) (c_style_for_statement body: (_) @loop.body) (while_statement body: (_) @loop.body)] @loop

(command name: (_) @_source . argument: (_) @import.module (#any-of? @_source "source" ".") (#set! wildcard)) @import
(command name: (_) @_source (#any-of? @_source "source" "." ":") (#set! skip)) @call
