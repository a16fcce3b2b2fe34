event-handlers:
  matches: ["@app.route(\"/\")\ndef home(): pass"]
  misses: ["@cache\ndef home(): pass"]
timers:
  matches: ["from threading import Timer\nTimer(5, reset).start()"]
  misses: ["from stopwatch import Timer\nTimer(5, reset)"]
tasks:
  matches: ["import threading\nthreading.Thread(target=lambda: work()).start()"]
  misses: ["map(lambda job: work(job), jobs)"]
fire-and-forget:
  facts:
    calls: { async: true, discarded: true }
  rule:
    kind: call
    inside: { kind: expression_statement }
    has:
      { field: function, regex: '^((asyncio|(.*\.)?_?loop|asyncio\.get_\w+_loop\(\))\.)?(create_task|ensure_future)$' }
  matches: ["asyncio.create_task(refresh())", "async def save(): pass\nsave()"]
  misses: ["task = asyncio.create_task(refresh())", "group.create_task(refresh())"]
empty-catch:
  rule:
    kind: except_clause
    has: { kind: block, regex: '^((pass|\.\.\.|#.*)\s*)+$' }
  matches: ["try:\n  run()\nexcept Exception:\n  pass  # ignored"]
  misses: ["try:\n  run()\nexcept Exception:\n  log()\n  pass"]
object-callbacks:
  matches: ['start({"reset": lambda: stop()})']
  misses: ['start({"retries": 3}, lambda: stop())']
captures:
  matches: ["def start(ctx):\n  later(lambda: ctx.ui.notify())"]
  misses: ["def start(ctx):\n  later(lambda ctx: ctx.ui.notify())"]
wrappers:
  matches: ["def logged(run):\n  def wrapper(*args):\n    log(args)\n    return run(*args)\n  return wrapper"]
  misses: ["def walk(node):\n  walk(node.left)"]

dynamic-eval:
  rule: { kind: call, has: { field: function, regex: '^(builtins\.)?(eval|exec|__import__)$' } }
  matches: ["eval(text)", "exec(code, scope)"]
  misses: ["model.eval()", "ast.literal_eval(text)"]
shell-exec:
  facts:
    calls:
      imported:
        os: [system, popen]
        subprocess: [getoutput, getstatusoutput]
        asyncio: [create_subprocess_shell]
  rule:
    kind: call
    has:
      field: arguments
      has: { kind: keyword_argument, regex: '^shell\s*=', not: { has: { field: value, regex: ^(False|None|0|"|') } } }
  matches: ["subprocess.run(command, shell=True)", "from os import system\nsystem(command)"]
  misses: ['subprocess.run(["ls"], shell=False)', "import os, platform\nplatform.system()"]
html-injection:
  rule:
    kind: call
    all:
      - has: { field: function, regex: '(^|\.)(mark_safe|Markup|render_template_string)$' }
      - has: { field: arguments, has: { nthChild: 1, not: { kind: string, not: { has: { kind: interpolation } } } } }
  matches: ["mark_safe(comment)", 'Markup(f"<b>{name}</b>")']
  misses: ['mark_safe("<br>")', "escape(comment)"]
sql-strings:
  rule:
    matches: sql
    any:
      - { kind: string, has: { kind: interpolation } }
      - { kind: binary_operator, has: { kind: identifier, stopBy: end }, not: { inside: { kind: binary_operator } } }
      - pattern: $_.format($$$)
  matches:
    - cursor.execute(f"SELECT * FROM users WHERE id = {id}")
    - cursor.execute("DELETE FROM users WHERE id = %s" % id)
    - query = "UPDATE {} SET old = 1".format(table)
  misses: ['cursor.execute("SELECT * FROM users WHERE id = %s", (id,))']
unsafe-deserialization:
  facts:
    calls:
      imported:
        pickle: &loaders [load, loads, Unpickler]
        dill: *loaders
        cloudpickle: *loaders
        marshal: *loaders
        joblib: [load]
        jsonpickle: [decode]
        shelve: [open]
        yaml: [unsafe_load, unsafe_load_all]
  rule:
    kind: call
    has: { field: function, regex: '^yaml\.load(_all)?$' }
    not: { regex: (Safe|Base)Loader }
  matches: ["from pickle import loads\nloads(data)", "yaml.load(text)"]
  misses: ["import pickle\nfrom json import loads\nloads(data)", "yaml.load(text, Loader=yaml.SafeLoader)"]
process-exit:
  facts:
    calls:
      imported: { sys: [exit], os: [_exit, abort] }
  rule: { kind: raise_statement, regex: '^raise\s+SystemExit\b' }
  matches: ["import sys\nsys.exit(1)", "raise SystemExit(2)"]
  misses: ["import sys\ndialog.exit()"]
