[(if) (unless) (elsif) (while) (until) (for) (when) (in_clause) (rescue) (conditional) (if_guard) (unless_guard)
 (if_modifier) (unless_modifier) (while_modifier) (until_modifier) (rescue_modifier)] @branch
(binary ["&&" "||" "and" "or"] @branch)
(operator_assignment ["&&=" "||="] @branch)
