(comment) @comment
(decorator) @decorator
((decorator) @decorator (#match? @decorator "^@[\\w.]*property\\b(?!\\.)") (#set! kind getter))
((decorator) @decorator (#match? @decorator "^@\\w+\\.setter\\b") (#set! kind setter))
((decorator) @decorator
 (#match? @decorator "^@((?![\\w.]*\\b(mock|mocker|patch)\\.)[\\w.]+\\.(route|api_route|get|post|put|patch|delete|head|options|websocket|middleware|errorhandler|exception_handler|(before|after|teardown)_\\w+|on|on_\\w+|event|listener|listens_for|connect|command|callback)|receiver|api_view|action|view_config)\\b(?!\\.)")
 (#set! role event_handler))
((decorator) @decorator (#match? @decorator "^@([\\w.]+\\.(task|actor)|shared_task)\\b") (#set! role task))
((decorator) @decorator (#match? @decorator "^@atexit\\.register") (#set! role deferred_cleanup))
((decorator) @decorator (#match? @decorator "^@(pytest(_asyncio)?\\.)?fixture\\b") (#set! flags fixture))

(function_definition name: (_) @symbol.name (#set! kind function)) @symbol
(class_definition name: (_) @symbol.name body: (_) @symbol.body (#set! kind class)) @symbol
[(function_definition body: (block . (expression_statement (string) @symbol.doc)))
 (class_definition body: (block . (expression_statement (string) @symbol.doc)))] @symbol
(module (expression_statement
  (assignment left: [(identifier) (pattern_list) (tuple_pattern)] @symbol.name right: (_)? @symbol.value) @symbol)
  (#set! kind variable))
(module (expression_statement (assignment right: (assignment left: (identifier) @symbol.name)) @symbol))
(type_alias_statement . (type [(identifier) @symbol.name (generic_type . (identifier) @symbol.name)]) (#set! kind type)) @symbol
(class_definition body: (block (expression_statement (assignment left: (identifier) @symbol.name right: (_)? @symbol.value) @symbol))
  (#set! kind field) (#set! minor small))
(module (if_statement condition: (_) @_condition) @region (#match? @_condition "^__name__ *== *.__main__.$")
  (#set! kind main) (#set! name __main__) (#set! transparent))

; Clean-up
((finally_clause) @callback (#set! kind deferred_cleanup) (#set! name finally) (#set! minor) (#set! transparent))
(with_statement (with_clause . (with_item value: [(as_pattern . (_) @callback.label) (call) @callback.label (identifier) @callback.label (attribute) @callback.label]))
  (#set! kind deferred_cleanup) (#set! prefix "with ") (#set! minor) (#set! transparent)) @callback
(function_definition name: (_) @_name (#any-of? @_name "__exit__" "__aexit__" "__del__") (#set! role deferred_cleanup)) @symbol

; Calls that hand on a named function or a coroutine. A lambda there is an entry by itself.
(call function: (_) @callback.label arguments: (argument_list (_))
  (#match? @callback.label "(^|\\.)(create_task|ensure_future|run_in_executor|run_coroutine_threadsafe|to_thread|start_soon|Thread)$|^(threading\\.Timer|multiprocessing\\.Process)$|([eE]xecutor|[pP]ool)\\.submit$")
  (#set! kind task) (#set! minor) (#set! transparent)) @callback
(call function: (attribute) @callback.label (#match? @callback.label "^signal\\.signal$|\\.add_signal_handler$")
  (#set! kind event_handler) (#set! minor) (#set! transparent)) @callback
(call function: (attribute) @callback.label (#eq? @callback.label "atexit.register")
  (#set! kind deferred_cleanup) (#set! minor) (#set! transparent)) @callback
(call arguments: (argument_list [(lambda) (keyword_argument value: (lambda))]) (#set! skip)) @callback

; Text that is run as code, or by a shell
(call function: (_) @callback.label
  (#match? @callback.label "^(eval|exec|os\\.(system|popen)|subprocess\\.(run|call|check_call|check_output|Popen|getoutput)|asyncio\\.create_subprocess_\\w+|pickle\\.loads?)$")
  (#set! kind unsafe_boundary) (#set! minor) (#set! transparent)) @callback

; A query of a line or two is read with its function.
((string) @region
 (#match? @region "^\\w?[\"'`]+\\s*(SELECT\\s[^]*\\sFROM\\s|INSERT (OR \\w+ )?INTO\\s|UPDATE \\S+\\s+SET\\s|DELETE FROM\\s|WITH \\w+ AS\\b|(CREATE|ALTER|DROP) [A-Z ]*(TABLE|INDEX|VIEW|TRIGGER)\\s|select (\\*|[\\w.]+,[^]*) from\\s|insert into\\s|update \\w+ set\\s)")
 (#set! kind sql) (#set! embedded sql) (#set! minor short) (#set! transparent))
(expression_statement (string) @region (#set! skip))
