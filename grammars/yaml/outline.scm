(comment) @comment

; Blocks. A small one is read with the block around it, unless it is near the top.
(block_mapping_pair key: (_) @region.name
  value: [(block_node [(block_mapping) (block_sequence)]) (flow_node (flow_mapping))]
  (#set! kind config_block) (#set! minor small)) @region
(document (block_node (block_mapping (block_mapping_pair key: (_) @region.name) @region)) (#set! minor never))
(document (block_node (block_mapping (block_mapping_pair value: (block_node (block_mapping
  (block_mapping_pair value: (block_node (block_mapping))) @region)))))
  (#set! minor never))
(document (block_node (block_mapping
  (block_mapping_pair key: (_) @region.key value: [(flow_node) (block_node (block_scalar))]) @region))
  (#set! kind config_key))
(block_mapping_pair key: (_) @region.name value: [
  (block_node (block_mapping (block_mapping_pair key: (_) @region.key)))
  (flow_node (flow_mapping (flow_pair key: (_) @region.key)))]) @region
(block_mapping_pair value: (block_node (block_sequence (block_sequence_item (flow_node) @region.key)))
  (#match? @region.key "^[\"']?\\w+=")) @region

(block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @region.key)))
  (#set! kind config_block) (#set! name item) (#set! minor small)) @region
(block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @_key value: (flow_node) @region.name @region.key)))
  (#any-of? @_key "name" "displayName")) @region
(block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @_key value: (flow_node) @region.label)))
  (#any-of? @_key "id" "uses" "task" "job")) @region

; CI jobs and their steps
(block_mapping_pair value: (block_node (block_mapping (block_mapping_pair key: (_) @_key)))
  (#any-of? @_key "runs-on" "steps" "script" "stage") (#set! kind ci_job) (#set! minor never)) @region
((block_mapping_pair key: (_) @_steps value: (block_node (block_sequence))) @region
  (#eq? @_steps "steps") (#set! transparent) (#set! minor))
(block_mapping_pair key: (_) @_steps
  value: (block_node (block_sequence (block_sequence_item (block_node (block_mapping))) @region))
  (#eq? @_steps "steps") (#set! kind ci_step) (#set! name step) (#set! minor never))

; A command names its step only where it is plain words, since an option may hold a secret.
(block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @_key value: (flow_node) @region.label)))
  (#eq? @_key "run") (#match? @region.label "^[a-z.][\\w./-]*( [a-z][a-z:./-]*){0,3}$")) @region

([(block_sequence_item (block_node (block_mapping
    (block_mapping_pair key: (_) @region.name value: [(flow_node) (block_node (block_scalar))]) @region)))
  (block_mapping_pair key: (_) @region.name value: (block_node [(block_scalar) (block_sequence)])) @region]
 (#any-of? @region.name "run" "bash" "script" "before_script" "after_script")
 (#set! kind ci_step_script) (#set! embedded bash) (#set! minor never))
(block_mapping_pair key: (_) @_run value: (block_node (block_mapping (block_mapping_pair key: (_) @region.name) @region))
  (#eq? @_run "run") (#eq? @region.name "command") (#set! kind ci_step_script) (#set! embedded bash))
([(block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @_shell value: (_) @region.embedded)
    (block_mapping_pair key: (_) @_run value: [(flow_node) (block_node (block_scalar))]) @region)))
  (block_sequence_item (block_node (block_mapping (block_mapping_pair key: (_) @_run value: [(flow_node) (block_node (block_scalar))]) @region
    (block_mapping_pair key: (_) @_shell value: (_) @region.embedded))))]
 (#eq? @_shell "shell") (#eq? @_run "run") (#match? @region.embedded "^\\w+$"))
