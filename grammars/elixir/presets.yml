event-handlers:
  matches: ["defmodule A do\n  def handle_info(:tick, state), do: {:noreply, state}\nend"]
  misses: ["defmodule A do\n  def info(state), do: state\nend"]
timers:
  rule: { kind: call, has: { field: target, regex: '^(Process\.send_after|:timer\.send_(after|interval))$' } }
  matches: ["Process.send_after(self(), :tick, 5)"]
  misses: ["Process.sleep(5)"]
tasks:
  matches: ["Task.async(fn -> work() end)"]
  misses: ["Enum.each(items, fn item -> work(item) end)"]
fire-and-forget:
  facts: {}
  rule: { kind: call, has: { field: target, regex: '^(spawn|Task\.start)$' } }
  matches: ["Task.start(fn -> work() end)"]
  misses: ["Task.async(fn -> work() end)"]
empty-catch:
  rule:
    kind: stab_clause
    inside: { any: [{ kind: rescue_block }, { kind: catch_block }] }
    has: { field: right, regex: '^\s*(nil|:ok)\s*$' }
  matches: ["try do\n  run()\nrescue\n  _ -> :ok\nend"]
  misses: ["try do\n  run()\nrescue\n  e -> report(e)\nend"]
object-callbacks:
  matches: ["start(%{reset: fn -> stop() end})"]
  misses: ["start(%{retries: 3}, fn -> stop() end)"]
captures:
  matches: ["defmodule A do\n  def start(ctx), do: later(fn -> stop(ctx) end)\nend"]
  misses: ["defmodule A do\n  def start(ctx), do: later(fn ctx -> stop(ctx) end)\nend"]
wrappers:
  matches: ["defmodule A do\n  def close(store), do: Db.close(store)\nend"]
  misses: ["defmodule A do\n  def size, do: 3\nend"]

dynamic-eval:
  rule: { kind: call, has: { field: target, regex: '^(Code|EEx)\.eval_\w+$' } }
  matches: ["Code.eval_string(code)"]
  misses: ["Model.eval(input)"]
shell-exec:
  rule: { kind: call, has: { field: target, regex: '^(System\.(cmd|shell)|:os\.cmd|Port\.open)$' } }
  matches: ["System.shell(line)"]
  misses: ["System.get_env(name)"]
html-injection:
  rule: { kind: call, has: { field: target, regex: '^(Phoenix\.HTML\.)?raw$' } }
  matches: ["raw(comment)"]
  misses: ["html_escape(comment)"]
sql-strings:
  rule: { kind: string, matches: sql, has: { kind: interpolation } }
  matches: ['Repo.query("DELETE FROM #{table}")']
  misses: ['Repo.query("DELETE FROM users WHERE id = $1", [id])']
unsafe-deserialization:
  rule: { kind: call, has: { field: target, regex: '^:erlang\.binary_to_term$' } }
  matches: [":erlang.binary_to_term(data)"]
  misses: ["Jason.decode(data)"]
process-exit:
  rule: { kind: call, has: { field: target, regex: '^(System\.(halt|stop)|:erlang\.halt)$' } }
  matches: ["System.halt(1)"]
  misses: ["halt(conn)"]
