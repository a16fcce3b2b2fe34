event-handlers:
  matches: ["func home(w http.ResponseWriter, r *http.Request) {}"]
  misses: ["func home(w io.Writer) {}"]
timers:
  matches: ["import \"time\"\nfunc f() { time.AfterFunc(delay, reset) }"]
  misses: ["import \"time\"\nfunc f() { time.Sleep(delay) }"]
tasks:
  matches: ["func f() { go func() { work() }() }", "func f() { go work() }"]
  misses: ["func f() { defer work() }"]
fire-and-forget:
  facts: {}
  # A goroutine that neither signals a group nor uses a channel cannot be waited for.
  rule:
    kind: go_statement
    not: { regex: '\.Done\(\)|<-|\bclose\(|&?\bwg\b' }
  matches: ["func f() { go work() }"]
  misses: ["func f() { go func() { defer group.Done(); work() }() }", "func f() { go func() { out <- work() }() }"]
empty-catch:
  rule:
    kind: if_statement
    all:
      - has: { field: condition, regex: '^\w*[eE]rr\w* != nil$' }
      - has: { field: consequence, not: { has: { kind: statement_list } } }
  matches: ["func f() { if err := run(); err != nil { /* ignored */ } }"]
  misses: ["func f() { if err := run(); err != nil { report(err) } }"]
object-callbacks:
  matches: ["func f() { start(Deps{Reset: func() { stop() }}) }"]
  misses: ["func f() { start(Deps{Retries: 3}, func() { stop() }) }"]
captures:
  matches: ["func f(ctx Context) { later(func() { ctx.Done() }) }"]
  misses: ["func f(ctx Context) { later(func(ctx Context) { ctx.Done() }) }"]
wrappers:
  matches: ["func Close(s *Store) error { return s.db.Close() }"]
  misses: ["func walk(n *Node) { walk(n.left) }"]

shell-exec:
  facts:
    calls:
      imported: { os/exec: [Command, CommandContext], os: [StartProcess], syscall: [Exec, ForkExec] }
  matches: ["import run \"os/exec\"\nfunc f() { run.Command(\"sh\", \"-c\", line) }"]
  misses: ["import \"os/exec\"\nfunc f() { cli.Command(line); exec.LookPath(name) }"]
html-injection:
  facts:
    calls:
      imported: { html/template: [HTML, HTMLAttr, JS] }
  matches: ["import \"html/template\"\nfunc f() { show(template.HTML(comment)) }"]
  misses: ["import \"html/template\"\nfunc f() { show(template.HTMLEscapeString(comment)) }"]
sql-strings:
  rule:
    matches: sql
    any:
      - { kind: call_expression, regex: ^fmt }
      - {
          kind: binary_expression,
          has: { kind: identifier, stopBy: end },
          not: { inside: { kind: binary_expression } },
        }
  matches:
    - func f() { db.Query("SELECT * FROM users WHERE id = " + id) }
    - func f() { q := fmt.Sprintf("DELETE FROM %s", table) }
  misses: ['func f() { db.Query("SELECT * FROM users WHERE id = ?", id) }']
process-exit:
  facts:
    calls:
      imported: { os: [Exit], log: [Fatal, Fatalf, Fatalln] }
  matches: ["import \"os\"\nfunc f() { os.Exit(1) }"]
  misses: ["import \"log\"\nfunc f(t *testing.T) { t.Fatal(err) }"]
