event-handlers:
  matches: ['trap("TERM") { stop }']
  misses: ["items.each { |item| save(item) }"]
timers:
  matches: ["EM.add_timer(5) { reset }"]
  misses: ["sleep 5"]
tasks:
  matches: ["Thread.new { work }"]
  misses: ["items.each { |item| work(item) }"]
fire-and-forget:
  facts: {}
  rule:
    kind: call
    all: [{ has: { field: receiver, regex: ^Thread$ } }, { has: { field: method, regex: ^(new|start|fork)$ } }]
    inside: { any: [{ kind: program }, { kind: body_statement, inside: { kind: method } }, { kind: then }] }
  matches: ["Thread.new { work }"]
  misses: ["worker = Thread.new { work }", "Thread.new { work }.join"]
empty-catch:
  rule:
    any:
      - { kind: rescue, not: { has: { field: body, not: { regex: '^\s*nil\s*$' } } } }
      - { kind: rescue_modifier, has: { field: handler, kind: nil } }
  matches: ["begin\n  run\nrescue Error\n  # ignored\nend", "run rescue nil"]
  misses: ["begin\n  run\nrescue Error => e\n  report(e)\nend"]
object-callbacks:
  matches: ["start({ reset: -> { stop } })"]
  misses: ["start({ retries: 3 }) { stop }"]
captures:
  matches: ["def start(ctx)\n  later { ctx.stop }\nend"]
  misses: ["def start(ctx)\n  later { |ctx| ctx.stop }\nend"]
wrappers:
  matches: ["def close(store)\n  store.close\nend"]
  misses: ["def size\n  3\nend"]

dynamic-eval:
  rule:
    kind: call
    has: { field: arguments, not: { has: { kind: block_argument } } }
    any:
      - has: { field: method, regex: ^(instance|class|module)_eval$ }
      - { has: { field: method, regex: ^eval$ }, regex: '^((Kernel|binding)\.)?eval' }
  matches: ["eval(code)", "target.instance_eval(code)"]
  misses: ["model.eval(input)", "target.instance_eval { setup }"]
shell-exec:
  rule:
    any:
      - kind: subshell
      - kind: call
        regex: '^((Kernel\.)?(system|exec|spawn)|IO\.popen|Process\.spawn|Open3\.\w+)\b'
        has: { field: method, regex: ^(system|exec|spawn|popen.*|capture.*|pipeline.*)$ }
  matches: ["system(line)", "`ls #{folder}`"]
  misses: ["transaction.exec(query)"]
html-injection:
  rule:
    kind: call
    any:
      - {
          has: { field: method, regex: ^html_safe$ },
          not: { has: { field: receiver, kind: string, not: { has: { kind: interpolation } } } },
        }
      - { has: { field: method, regex: ^raw$ }, not: { has: { field: receiver, regex: . } } }
  matches: ["comment.html_safe", "raw(comment)"]
  misses: ['"<br>".html_safe', "escape(comment)"]
sql-strings:
  rule:
    any: [{ kind: string }, { kind: heredoc_body }]
    all:
      - has: { kind: interpolation }
      - any:
          - matches: sql
          - {
              nthChild: 1,
              inside: { kind: argument_list, follows: { regex: ^(where|having|joins|order|find_by_sql)$ } },
            }
  matches: ['run("DELETE FROM #{table}")', 'User.where("id = #{id}")']
  misses: ['User.where("id = ?", id)']
unsafe-deserialization:
  rule:
    kind: call
    all:
      - has: { field: receiver, regex: "^(::)?(Marshal|YAML|Psych|Oj)$" }
      - has: { field: method, regex: ^(load|restore|unsafe_load|unsafe_load_file)$ }
  matches: ["Marshal.load(data)"]
  misses: ["YAML.safe_load(data)"]
process-exit:
  rule:
    regex: '^((Kernel|Process)\.)?(exit!?|abort)($|[ (])'
    any:
      - { kind: call, has: { field: method, regex: "^(exit!?|abort)$" } }
      - {
          kind: identifier,
          inside:
            {
              any:
                [
                  { kind: program },
                  { kind: body_statement },
                  { kind: then },
                  { kind: if_modifier },
                  { kind: unless_modifier },
                ],
            },
        }
  matches: ["exit 1", "exit if done"]
  misses: ["thread.exit"]
