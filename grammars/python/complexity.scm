[(if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (except_group_clause)
 (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)] @branch
(case_clause . (case_pattern) @branch (#not-eq? @branch "_"))
