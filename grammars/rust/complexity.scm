[(if_expression) (for_expression) (while_expression) (loop_expression) (try_expression)] @branch
; A match is exhaustive, so one of its arms is the way on that any code has.
(match_block (match_arm) . (attribute_item)* . (match_arm) @branch)
(match_pattern "if" @branch)
(let_declaration "else" @branch)
(binary_expression ["&&" "||"] @branch)
