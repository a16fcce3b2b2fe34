event-handlers:
  matches: ["class A { void f() { button.addActionListener(event -> save()); } }"]
  misses: ["class A { void f() { items.forEach(item -> save(item)); } }"]
timers:
  matches: ["class A { void f() { pool.schedule(() -> reset(), 5, SECONDS); } }"]
  misses: ["class A { void f() { Thread.sleep(5); } }"]
tasks:
  matches: ["class A { void f() { pool.submit(() -> work()); } }"]
  misses: ["class A { void f() { items.forEach(item -> work(item)); } }"]
fire-and-forget:
  facts: {}
  rule:
    kind: method_invocation
    inside: { kind: expression_statement }
    any:
      - has: { field: name, regex: ^(runAsync|supplyAsync)$ }
      - all: [{ has: { field: name, regex: ^submit$ } }, { has: { field: arguments, regex: "->|::" } }]
      - all: [{ has: { field: name, regex: ^start$ } }, { has: { field: object, regex: '^new Thread\(' } }]
  matches: ["class A { void f() { pool.submit(() -> work()); } }", "class A { void f() { new Thread(job).start(); } }"]
  misses: ["class A { void f() { var result = pool.submit(() -> work()); } }"]
empty-catch:
  rule: { kind: catch_clause, has: { field: body, matches: empty } }
  matches: ["class A { void f() { try { run(); } catch (Exception e) { /* ignored */ } } }"]
  misses: ["class A { void f() { try { run(); } catch (Exception e) { report(e); } } }"]
captures:
  matches: ["class A { void f(Context ctx) { later(() -> ctx.stop()); } }"]
  misses: ["class A { void f(Context ctx) { later(other -> other.stop()); } }"]
wrappers:
  matches: ["class A { void close() { db.close(); } }"]
  misses: ["class A { int size() { return 3; } }"]

dynamic-eval:
  rule:
    kind: method_invocation
    any:
      - has: { field: name, regex: ^parseExpression$ }
      - all:
          [{ has: { field: name, regex: ^eval(uate)?$ } }, { has: { field: object, regex: "(?i)engine|shell|script" } }]
  matches: ["class A { void f() { engine.eval(code); } }"]
  misses: ["class A { void f() { node.eval(scope); } }"]
shell-exec:
  rule:
    any:
      - { kind: object_creation_expression, has: { field: type, regex: '\bProcessBuilder$' } }
      - kind: method_invocation
        all: [{ has: { field: name, regex: ^exec$ } }, { has: { field: object, regex: '(?i)runtime(\(\))?$|^rt$' } }]
  matches: ["class A { void f() { Runtime.getRuntime().exec(line).waitFor(); } }"]
  misses: ["class A { void f() { transaction.exec(); } }"]
html-injection:
  rule:
    kind: method_invocation
    all:
      - has: { field: object, regex: '\.getWriter\(\)$' }
      - has: { field: arguments, has: { kind: identifier, stopBy: end } }
  matches: ['class A { void f() { response.getWriter().write("<b>" + name); } }']
  misses: ['class A { void f() { response.getWriter().write("<br>"); } }']
sql-strings:
  rule:
    matches: sql
    any:
      - { kind: method_invocation, has: { field: name, regex: ^(format|formatted|concat)$ } }
      - {
          kind: binary_expression,
          has: { kind: identifier, stopBy: end },
          not: { inside: { kind: binary_expression } },
        }
  matches:
    - class A { void f() { statement.executeQuery("SELECT * FROM users WHERE id = " + id); } }
    - class A { void f() { statement.execute(String.format("DELETE FROM %s", table)); } }
  misses: ['class A { void f() { db.prepareStatement("SELECT * FROM users " + "WHERE id = ?"); } }']
unsafe-deserialization:
  rule:
    kind: method_invocation
    has: { field: name, regex: ^(readObject|readUnshared|fromXML|enableDefaultTyping)$ }
  matches: ["class A { void f() { new ObjectInputStream(in).readObject(); } }"]
  misses: ["class A { void f() { mapper.readValue(in, User.class); } }"]
process-exit:
  rule:
    kind: method_invocation
    all:
      [{ has: { field: name, regex: ^(exit|halt)$ } }, { has: { field: object, regex: '\b(System|getRuntime\(\))$' } }]
  matches: ["class A { void f() { System.exit(1); } }"]
  misses: ["class A { void f() { dialog.exit(); } }"]
