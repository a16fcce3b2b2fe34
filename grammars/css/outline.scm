(comment) @comment

(rule_set (selectors) @region.name (#set! kind selector)) @region
([(media_statement (block) @region.body)
  (supports_statement (block) @region.body)
  (at_rule (block) @region.body)
  (keyframes_statement (keyframe_block_list) @region.body)] @region
 (#set! kind at_rule))
