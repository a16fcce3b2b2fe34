[(if_statement) (for_statement) (while_statement) (do_while_statement) (catch_clause) (ternary_expression)
 (yul_if_statement) (yul_for_statement)] @branch
(binary_expression ["&&" "||"] @branch)
