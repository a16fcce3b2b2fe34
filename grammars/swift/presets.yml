event-handlers:
  matches: ["func f() { publisher.sink { value in save(value) } }"]
  misses: ["func f() { items.map { item in save(item) } }"]
timers:
  matches: ["func f() { DispatchQueue.main.asyncAfter(deadline: soon) { reset() } }"]
  misses: ["func f() { sleep(5) }"]
tasks:
  matches: ["func f() { Task { await work() } }"]
  misses: ["func f() { items.forEach { item in work(item) } }"]
fire-and-forget:
  facts: {}
  rule: { kind: call_expression, has: { nthChild: 1, regex: '^Task(\.detached)?$' }, inside: { kind: statements } }
  matches: ["func f() { Task { await work() } }"]
  misses: ["func f() { let task = Task { await work() } }"]
empty-catch:
  rule: { kind: catch_block, not: { has: { kind: statements } } }
  matches: ["func f() { do { try run() } catch { } }"]
  misses: ["func f() { do { try run() } catch { report(error) } }"]
captures:
  matches: ["func f(ctx: Context) { later { ctx.stop() } }"]
  misses: ["func f(ctx: Context) { later { ctx in ctx.stop() } }"]
wrappers:
  matches: ["func close() { db.close() }"]
  misses: ["func size() -> Int { return 3 }"]

dynamic-eval:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '\.(evaluateJavaScript|evaluateScript)$' } }
  matches: ["func f() { view.evaluateJavaScript(code) }"]
  misses: ["func f() { model.evaluate(input) }"]
shell-exec:
  rule:
    { kind: call_expression, has: { nthChild: 1, regex: '^(Process(\.run|\.launchedProcess)?|NSTask|system|popen)$' } }
  matches: ["func f() { let shell = Process() }"]
  misses: ["func f() { let font = Font.system(size: 3) }"]
html-injection:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '\.loadHTMLString$' } }
  matches: ["func f() { view.loadHTMLString(comment, baseURL: nil) }"]
  misses: ["func f() { view.load(request) }"]
sql-strings:
  rule:
    matches: sql
    any: [{ kind: line_string_literal }, { kind: multi_line_string_literal }]
    has: { kind: interpolated_expression }
  matches: ['func f() { run("DELETE FROM \(table)") }']
  misses: ['func f() { run("DELETE FROM users WHERE id = ?", id) }']
unsafe-deserialization:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '^NSKeyedUnarchiver\.unarchive(TopLevel)?Object\w*$' } }
  matches: ["func f() { NSKeyedUnarchiver.unarchiveObject(with: data) }"]
  misses: ["func f() { NSKeyedUnarchiver.unarchivedObject(ofClass: User.self, from: data) }"]
process-exit:
  rule: { kind: call_expression, has: { nthChild: 1, regex: ^(exit|abort|fatalError)$ } }
  matches: ["func f() { exit(1) }"]
  misses: ["func f() { dialog.exit() }"]
