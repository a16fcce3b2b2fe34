[(if_expression) (for_statement) (while_statement) (do_while_statement) (catch_block) (elvis_expression)
 (conjunction_expression) (disjunction_expression)] @branch
(when_entry (when_condition)) @branch
