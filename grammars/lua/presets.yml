event-handlers:
  matches: ['vim.keymap.set("n", "s", function() save() end)']
  misses: ["table.sort(items, function(a, b) return a < b end)"]
timers:
  matches: ["vim.defer_fn(function() reset() end, 5)"]
  misses: ["timer:stop()"]
tasks:
  matches: ["local worker = coroutine.create(function() work() end)"]
  misses: ["coroutine.resume(worker)"]
empty-catch:
  rule:
    kind: function_call
    has: { field: name, regex: ^pcall$ }
    inside: { any: [{ kind: chunk }, { kind: block }] }
  matches: ["pcall(run)"]
  misses: ["local ok, problem = pcall(run)"]
object-callbacks:
  matches: ["start({ reset = function() stop() end })"]
  misses: ["start({ retries = 3 }, function() stop() end)"]
captures:
  matches: ["function start(ctx) later(function() ctx.stop() end) end"]
  misses: ["function start(ctx) later(function(ctx) ctx.stop() end) end"]
wrappers:
  matches: ["function close(store) return store:close() end"]
  misses: ["function size() return 3 end"]

dynamic-eval:
  rule: { kind: function_call, has: { field: name, regex: ^(load|loadstring|loadfile|dofile)$ } }
  matches: ["loadstring(code)()"]
  misses: ["config.load(path)"]
shell-exec:
  rule: { kind: function_call, has: { field: name, regex: '^(os\.execute|io\.popen|vim\.(fn\.)?system(list)?)$' } }
  matches: ["os.execute(line)"]
  misses: ["statement.execute(values)"]
sql-strings:
  rule:
    matches: sql
    any:
      - {
          kind: binary_expression,
          has: { kind: identifier, stopBy: end },
          not: { inside: { kind: binary_expression } },
        }
      - { kind: function_call, has: { field: name, regex: "[.:]format$" } }
  matches: ['run("DELETE FROM " .. name)']
  misses: ['run("DELETE FROM users WHERE id = ?", id)']
process-exit:
  rule: { kind: function_call, has: { field: name, regex: '^os\.exit$' } }
  matches: ["os.exit(1)"]
  misses: ["dialog.exit()"]
