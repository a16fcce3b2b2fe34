[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
 (conditional_expression) (when_clause)] @branch
(switch_section "case" @branch)
(switch_expression_arm . (_) @branch (#not-eq? @branch "_"))
(binary_expression ["&&" "||" "??"] @branch)
