event-handlers:
  matches: ["void f() { stream.listen((event) { save(event); }); }"]
  misses: ["void f() { items.forEach((item) { save(item); }); }"]
timers:
  matches: ["void f() { Timer(delay, () { reset(); }); }"]
  misses: ["void f() { timer.cancel(); }"]
tasks:
  matches: ["void f() { Isolate.run(() { work(); }); }"]
  misses: ["void f() { items.forEach((item) { work(item); }); }"]
fire-and-forget:
  facts: {}
  rule:
    kind: call_expression
    any:
      - has: { field: function, regex: ^unawaited$ }
      - {
          has: { field: function, regex: '\.then$' },
          inside: { kind: expression_statement },
          not: { regex: "onError:" },
        }
  matches: ["void f() { unawaited(save()); }", "void f() { load().then(show); }"]
  misses: ["void f() async { await save(); }"]
empty-catch:
  rule: { kind: block, matches: empty, inside: { kind: try_statement }, follows: { not: { regex: ^try$ } } }
  matches: ["void f() { try { run(); } catch (e) {} }"]
  misses: ["void f() { try {} catch (e) { report(e); } }"]
captures:
  matches: ["void f(Context ctx) { later(() => ctx.stop()); }"]
  misses: ["void f(Context ctx) { later((ctx) => ctx.stop()); }"]
wrappers:
  matches: ["void close() { db.close(); }"]
  misses: ["int size() { return 3; }"]

shell-exec:
  rule: { kind: call_expression, has: { field: function, regex: '^Process\.(run|runSync|start)$' } }
  matches: ["void f() { Process.run(line, []); }"]
  misses: ["void f() { job.run(); }"]
html-injection:
  rule: { kind: assignment_expression, has: { field: left, regex: '\.inner(Html|HTML)$' } }
  matches: ["void f() { el.innerHtml = comment; }"]
  misses: ["void f() { el.text = comment; }"]
sql-strings:
  rule: { kind: string_literal, matches: sql, has: { kind: template_substitution, stopBy: end } }
  matches: ["void f() { run('DELETE FROM $table'); }"]
  misses: ["void f() { run('DELETE FROM users WHERE id = ?', [id]); }"]
process-exit:
  rule: { kind: call_expression, has: { field: function, regex: '^(io\.)?exit$' } }
  matches: ["void f() { exit(1); }"]
  misses: ["void f() { dialog.exit(); }"]
