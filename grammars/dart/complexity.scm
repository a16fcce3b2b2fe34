[(if_statement) (if_element) (for_statement) (for_element) (while_statement) (do_statement) (catch_clause)
 (conditional_expression) (switch_statement_case) (logical_and_operator) (logical_or_operator) "??"] @branch
(switch_expression_case . (_) @branch (#not-eq? @branch "_"))
