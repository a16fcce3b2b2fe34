(conditional) @branch
; Cases and guards are exhaustive, so one of them is the way on that any code has.
(alternatives (alternative) . (alternative) @branch)
((guards) @branch (#not-eq? @branch "otherwise"))
(infix operator: (operator) @branch (#any-of? @branch "&&" "||"))
