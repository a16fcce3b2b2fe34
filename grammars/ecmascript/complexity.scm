[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (switch_case) (catch_clause)
 (ternary_expression)] @branch
(binary_expression ["&&" "||" "??"] @branch)
(augmented_assignment_expression ["&&=" "||=" "??="] @branch)
