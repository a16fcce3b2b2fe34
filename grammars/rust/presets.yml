event-handlers:
  matches: ["use axum::routing::get;\nfn f() { app.route(\"/\", get(|| async { home() })); }"]
  misses: ["fn f() { items.iter().map(|item| item.size); }"]
tasks:
  matches: ["fn f() { let worker = std::thread::spawn(move || work()); }"]
  misses: ["fn f() { items.iter().for_each(|item| work(item)); }"]
fire-and-forget:
  facts: {}
  rule:
    kind: call_expression
    has: { field: function, regex: '^(\w+::)+spawn(_blocking|_local)?$' }
    inside: { any: [{ kind: expression_statement }, { kind: let_declaration, regex: "^let _ =" }] }
  matches: ["fn f() { tokio::spawn(async move { work().await }); }"]
  misses: ["fn f() { let task = tokio::spawn(async move { work().await }); }"]
empty-catch:
  rule:
    any:
      - kind: match_arm
        all:
          [
            { has: { field: pattern, regex: '^Err\(' } },
            { has: { field: value, any: [{ regex: '^\(\)$' }, { matches: empty }] } },
          ]
      - { kind: call_expression, regex: '\.ok\(\)$', inside: { kind: expression_statement } }
  matches: ["fn f() { match run() { Ok(a) => show(a), Err(_) => {} } }", "fn f() { run().ok(); }"]
  misses: ["fn f() { match run() { Ok(_) => {} Err(e) => report(e) } }"]
object-callbacks:
  matches: ["fn f() { start(Deps { reset: || stop() }); }"]
  misses: ["fn f() { start(Deps { retries: 3 }, || stop()); }"]
captures:
  matches: ["fn f(ctx: Context) { later(move || ctx.stop()); }"]
  misses: ["fn f(ctx: Context) { later(|ctx| ctx.stop()); }"]
wrappers:
  matches: ["fn close(store: Store) { store.db.close() }"]
  misses: ["fn walk(node: Node) { walk(node.left) }"]

shell-exec:
  rule:
    kind: call_expression
    has: { field: function, regex: '\bCommand::new$' }
    inside: { kind: source_file, stopBy: end, regex: '\bprocess::' }
  matches: ["use std::process::Command;\nfn f() { Command::new(\"sh\").arg(line); }"]
  misses: ["use clap::Command;\nfn f() { Command::new(\"tool\"); }"]
sql-strings:
  rule: { kind: macro_invocation, matches: sql, has: { field: macro, regex: ^format$ } }
  matches: ['fn f() { run(&format!("DELETE FROM {table}")); }']
  misses: ['fn f() { query!("DELETE FROM users WHERE id = $1", id); }']
process-exit:
  rule: { kind: call_expression, has: { field: function, regex: "^((std::)?process::(exit|abort)|exit)$" } }
  matches: ["fn f() { std::process::exit(1); }"]
  misses: ["fn f() { span.exit(); }"]
