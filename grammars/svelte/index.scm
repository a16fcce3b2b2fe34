; The grammar is HTML's, to which an expression in braces and a directive are plain text.
((document) @words
 (#set! within "<(script|style)\\b[^]*?</\\1|<!--[^]*?-->|(?<names>\\{(?:[^{}]|\\{(?:[^{}]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*\\})*\\}|(?<=\\s(?:use|transition|in|out|animate|bind|class):)[\\w.]+)"))
((tag_name) @words (#match? @words "^[A-Z]") (#set! component))
(end_tag (tag_name) @words (#set! skip))
