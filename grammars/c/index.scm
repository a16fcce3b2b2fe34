(statement_identifier) @label
(preproc_def value: (_) @words)
(preproc_function_def parameters: (_) @words.parameter.each value: (_) @words)
(preproc_params) @label
(cast_expression type: (_ type: (_) @pass.type)) @pass
