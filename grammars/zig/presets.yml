tasks:
  rule: { kind: call_expression, has: { field: function, regex: '\bThread\.spawn$' } }
  facts: {}
  matches: ["fn f() !void { const thread = try std.Thread.spawn(.{}, work, .{}); }"]
  misses: ["fn f() void { thread.join(); }"]
empty-catch:
  rule: { kind: catch_expression, has: { nthChild: { position: 1, reverse: true }, regex: '^\{\s*\}$' } }
  matches: ["fn f() void { run() catch {}; }"]
  misses: ["fn f() void { run() catch report(); }"]
wrappers:
  matches: ["fn close(store: Store) void { store.db.close(); }"]
  misses: ["fn size() u8 { return 3; }"]

shell-exec:
  rule:
    { kind: call_expression, has: { field: function, regex: '\b(Child(Process)?\.(init|run|exec)|process\.execve?)$' } }
  matches: ["fn f() void { const child = std.process.Child.init(argv, allocator); }"]
  misses: ["fn f() void { const list = List.init(allocator); }"]
process-exit:
  rule: { kind: call_expression, has: { field: function, regex: '\b(process|posix|os)\.(exit|abort)$' } }
  matches: ["fn f() void { std.process.exit(1); }"]
  misses: ["fn f() void { dialog.exit(); }"]
