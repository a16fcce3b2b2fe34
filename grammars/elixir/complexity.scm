(call target: (identifier) @branch (#any-of? @branch "if" "unless" "for"))
; Clauses are exhaustive, so one of them is the way on that any code has.
(_ (stab_clause) . (stab_clause) @branch)
[(rescue_block) (catch_block)] @branch
(call target: (identifier) @_with (arguments (binary_operator "<-" @branch)) (#eq? @_with "with"))
(binary_operator ["&&" "||" "and" "or"] @branch)
