event-handlers:
  matches: ["def f() = bus.subscribe(event => save(event))"]
  misses: ["def f() = items.map(item => save(item))"]
timers:
  matches: ["def f() = scheduler.scheduleOnce(delay) { reset() }"]
  misses: ["def f() = Thread.sleep(5)"]
tasks:
  matches: ["def f() = Future { work() }"]
  misses: ["def f() = items.map(item => work(item))"]
empty-catch:
  rule: { kind: case_clause, inside: { inside: { kind: catch_clause } }, regex: '=>\s*(\(\)|\{\s*\})?\s*(//.*\s*)*$' }
  matches: ["def f() = try run() catch { case _: Exception => () }"]
  misses: ["def f() = try run() catch { case e: Exception => report(e) }"]
captures:
  matches: ["def f(ctx: Context) = later(() => ctx.stop())"]
  misses: ["def f(ctx: Context) = later(ctx => ctx.stop())"]
wrappers:
  matches: ["def close() = db.close()"]
  misses: ["def size() = 3"]

shell-exec:
  rule:
    any:
      - { kind: call_expression, has: { field: function, regex: '(^Process|getRuntime(\(\))?\.exec)$' } }
      - { kind: field_expression, has: { field: field, regex: "^!!?$" } }
      - { kind: instance_expression, regex: '^new ProcessBuilder\b' }
  matches: ["def f() = Process(line).run()", "def f() = line.!!"]
  misses: ["def f() = transaction.exec()"]
sql-strings:
  rule:
    matches: sql
    any:
      - { kind: interpolated_string_expression, regex: '(?s)^(s|f|raw)".*\$' }
      - { kind: infix_expression, has: { field: operator, regex: '^\+$' }, not: { inside: { kind: infix_expression } } }
  matches: ['def f() = run(s"DELETE FROM $table")']
  misses: ['def f() = run(sql"DELETE FROM users WHERE id = $id")']
unsafe-deserialization:
  rule: { kind: field_expression, has: { field: field, regex: ^(readObject|readUnshared)$ } }
  matches: ["def f() = input.readObject()"]
  misses: ["def f() = input.readInt()"]
process-exit:
  rule: { kind: call_expression, has: { field: function, regex: '^(sys|System)\.exit$' } }
  matches: ["def f() = sys.exit(1)"]
  misses: ["def f() = dialog.exit()"]
