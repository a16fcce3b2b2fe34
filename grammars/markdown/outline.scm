([(atx_heading heading_content: (_) @region.name) (setext_heading heading_content: (_) @region.name)] @region
 (#set! kind heading))
((atx_heading heading_content: (_) @_content) @region (#match? @_content " #+\\s*$") (#set! trim " #"))
([(atx_heading (atx_h1_marker) (inline)) (setext_heading (setext_h1_underline))] @region (#set! level 1))
([(atx_heading (atx_h2_marker) (inline)) (setext_heading (setext_h2_underline))] @region (#set! level 2))
((atx_heading (atx_h3_marker) (inline)) @region (#set! level 3))
((atx_heading (atx_h4_marker) (inline)) @region (#set! level 4))
((atx_heading (atx_h5_marker) (inline)) @region (#set! level 5))
((atx_heading (atx_h6_marker) (inline)) @region (#set! level 6))

((minus_metadata) @region (#set! kind front_matter) (#set! embedded yaml))
((plus_metadata) @region (#set! kind front_matter) (#set! embedded toml))
((fenced_code_block) @region (#set! kind code_block) (#set! minor))
(fenced_code_block (info_string (language) @region.embedded)) @region
