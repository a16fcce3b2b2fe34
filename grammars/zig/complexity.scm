[(if_statement) (if_expression) (for_statement) (for_expression) (while_statement) (while_expression)
 (catch_expression) (try_expression)] @branch
((switch_case) @branch (#not-match? @branch "^else\\b"))
(binary_expression ["and" "or" "orelse"] @branch)
