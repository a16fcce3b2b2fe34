timers:
  matches: ["void f() { QTimer::singleShot(100, [] { reset(); }); }"]
  misses: ["void f() { std::sort(a, b, [](int x, int y) { return x < y; }); }"]
tasks:
  matches: ["#include <thread>\nvoid f() { auto worker = std::thread([] { work(); }); }"]
  misses: ["void f() { auto step = [] { work(); }; }"]
fire-and-forget:
  facts: {}
  rule: { kind: call_expression, has: { field: function, regex: '(\.|->)detach$' } }
  matches: ["void f() { std::thread(work).detach(); }"]
  misses: ["void f() { std::thread(work).join(); }"]
empty-catch:
  rule: { kind: catch_clause, has: { field: body, matches: empty } }
  matches: ["void f() { try { run(); } catch (...) { /* ignored */ } }"]
  misses: ["void f() { try { run(); } catch (...) { report(); } }"]
captures:
  matches: ["void f(Context ctx) { later([&] { ctx.stop(); }); }"]
  misses: ["void f(Context ctx) { later([](Context ctx) { ctx.stop(); }); }"]

sql-strings:
  rule:
    matches: sql
    any:
      - { kind: call_expression, has: { field: function, regex: '^(\w+::)?(a?sn?printf|format)$' } }
      - {
          kind: binary_expression,
          has: { kind: identifier, stopBy: end },
          not: { inside: { kind: binary_expression } },
        }
  matches: ['void f() { run("DELETE FROM " + table); }', 'void f() { run(std::format("DELETE FROM {}", table)); }']
  misses: ['void f() { prepare(db, "DELETE FROM logs WHERE id = ?"); }']
