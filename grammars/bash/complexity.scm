[(if_statement) (elif_clause) (for_statement) (c_style_for_statement) (while_statement) (ternary_expression) "&&" "||"] @branch
(case_item . (_) @branch (#not-eq? @branch "*"))
