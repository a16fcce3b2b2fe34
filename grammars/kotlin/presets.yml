event-handlers:
  matches: ["fun f() { button.setOnClickListener { save() } }"]
  misses: ["fun f() { items.forEach { save(it) } }"]
timers:
  matches: ["fun f() { handler.postDelayed({ reset() }, 5) }"]
  misses: ["fun f() { Thread.sleep(5) }"]
tasks:
  matches: ["fun f() { scope.launch { work() } }"]
  misses: ["fun f() { items.forEach { work(it) } }"]
fire-and-forget:
  facts: {}
  rule: { kind: navigation_expression, regex: '^GlobalScope\.(launch|async)$' }
  matches: ["fun f() { GlobalScope.launch { work() } }"]
  misses: ["fun f() { viewModelScope.launch { work() } }"]
empty-catch:
  rule: { kind: catch_block, not: { has: { kind: statements } } }
  matches: ["fun f() { try { run() } catch (e: Exception) { } }"]
  misses: ["fun f() { try { run() } catch (e: Exception) { report(e) } }"]
captures:
  matches: ["fun f(ctx: Context) { later { ctx.stop() } }"]
  misses: ["fun f(ctx: Context) { later { ctx -> ctx.stop() } }"]
wrappers:
  matches: ["fun close() = db.close()"]
  misses: ["fun size() = 3"]

dynamic-eval:
  rule:
    { kind: call_expression, has: { nthChild: 1, regex: '(?i)((engine|shell)\w*\.eval(uate)?|\.evaluateJavascript)$' } }
  matches: ["fun f() { engine.eval(code) }"]
  misses: ["fun f() { node.eval(scope) }"]
shell-exec:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '(\bProcessBuilder|getRuntime\(\)\.exec)$' } }
  matches: ["fun f() { Runtime.getRuntime().exec(line).waitFor() }"]
  misses: ["fun f() { transaction.exec() }"]
sql-strings:
  rule:
    matches: sql
    any:
      - { kind: string_literal, has: { any: [{ kind: interpolated_identifier }, { kind: interpolated_expression }] } }
      - kind: additive_expression
        has: { kind: simple_identifier, stopBy: end }
        not: { inside: { kind: additive_expression } }
  matches: ['fun f() { db.rawQuery("SELECT * FROM users WHERE id = $id") }', 'fun f() { run("DELETE FROM " + table) }']
  misses: ['fun f() { db.rawQuery("SELECT * FROM users WHERE id = ?", id) }']
unsafe-deserialization:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '\.(readObject|readUnshared|fromXML)$' } }
  matches: ["fun f() { ObjectInputStream(input).readObject() }"]
  misses: ["fun f() { Json.decodeFromString(text) }"]
process-exit:
  rule: { kind: call_expression, has: { nthChild: 1, regex: '^(exitProcess|System\.exit)$' } }
  matches: ["fun f() { exitProcess(1) }"]
  misses: ["fun f() { dialog.exit() }"]
