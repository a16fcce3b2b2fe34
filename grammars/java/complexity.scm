[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (catch_clause)
 (ternary_expression) (guard)] @branch
(switch_label "case" @branch)
(binary_expression ["&&" "||"] @branch)
