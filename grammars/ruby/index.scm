(hash_key_symbol) @label
; A symbol names a method where it is passed as a block, sent, or given to a class macro such as `before_action`.
(block_argument (simple_symbol) @words (#set! member))
(call method: (identifier) @_send arguments: (_ . (simple_symbol) @words)
  (#any-of? @_send "send" "public_send" "__send__" "method" "respond_to?" "try" "instance_method") (#set! member))
(class body: (_ (call !receiver arguments: (_ (simple_symbol) @words))))
(alias alias: (_) @words)
