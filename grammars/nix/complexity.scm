(if_expression) @branch
(binary_expression ["&&" "||"] @branch)
