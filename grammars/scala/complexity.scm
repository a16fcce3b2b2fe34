[(if_expression) (for_expression) (while_expression) (do_while_expression) (guard)] @branch
(case_clause pattern: (_) @branch (#not-eq? @branch "_"))
(infix_expression operator: (_) @branch (#any-of? @branch "&&" "||"))
