event-handlers:
  matches: ["void f() { signal(SIGTERM, stop); }"]
  misses: ["void f() { raise(SIGTERM); }"]
tasks:
  matches: ["void f() { pthread_create(&thread, NULL, work, NULL); }"]
  misses: ["void f() { pthread_join(thread, NULL); }"]
wrappers:
  matches: ["int close_store(struct store *s) { return close(s->fd); }"]
  misses: ["void walk(struct node *n) { walk(n->left); }"]

shell-exec:
  rule: { kind: call_expression, has: { field: function, regex: "^((std)?::)?(_?w?system|_?popen|exec[lv]p?e?)$" } }
  matches: ["void f() { system(command); }"]
  misses: ["void f() { host.system(command); }"]
sql-strings:
  rule: { kind: call_expression, matches: sql, has: { field: function, regex: "^(std::)?a?sn?printf$" } }
  matches: ['void f() { sprintf(query, "DELETE FROM %s", table); }']
  misses: ['void f() { prepare(db, "DELETE FROM logs WHERE id = ?"); }']
process-exit:
  rule:
    { kind: call_expression, has: { field: function, regex: "^((std)?::)?(_?[eE]xit|quick_exit|abort|terminate)$" } }
  matches: ["void f() { exit(1); }"]
  misses: ["void f() { atexit(stop); }"]
