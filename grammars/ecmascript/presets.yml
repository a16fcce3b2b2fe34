event-handlers:
  matches: ['pi.on("turn_end", () => {})', 'function onExit() {}; process.once("exit", onExit)']
  misses: ["items.map((item) => item.on)", 'emitter.off("exit", onExit)']
timers:
  matches: ["setTimeout(() => reset(), 100)", 'import { setInterval as every } from "node:timers"; every(poll, 5)']
  misses: ["function run(setTimeout) { setTimeout(() => {}) }", "clearTimeout(timer)"]
tasks:
  matches: ["void refresh()"]
  misses: ["await refresh()"]
fire-and-forget:
  facts:
    entries: { kinds: [fire_and_forget] }
    calls: { async: true, discarded: true }
  rule:
    kind: call_expression
    inside: { kind: expression_statement }
    any: [{ pattern: $_.then($_) }, { pattern: $_.finally($_), not: { pattern: $_.catch($_).finally($_) } }]
  matches:
    - void refresh()
    - async function save() {}; save()
    - class Store { async save() {}; close() { this.save() } }
    - load().then(show)
    - (async () => { await load() })()
  misses: ["async function save() {}; await save()", "load().then(show).catch(report)", "function save() {}; save()"]
empty-catch:
  rule:
    any:
      - { kind: catch_clause, has: { field: body, matches: empty } }
      - pattern: $_.catch($_)
        has: { field: arguments, has: { has: { field: body, any: [{ matches: empty }, { kind: undefined }] } } }
  matches: ["try { run() } catch {}", "try { run() } catch (error) { /* ignored */ }", "run().catch(() => {})"]
  misses: ["try { run() } catch (error) { report(error) }", "run().catch((error) => report(error))"]
object-callbacks:
  matches: ["start({ reset: () => stop() })", "start({ reset() { stop() } })"]
  misses: ["start({ retries: 3 }, () => stop())"]
captures:
  matches: ["function start(ctx) { later(() => ctx.ui.notify()) }"]
  misses: ["function start(ctx) { later((ctx) => ctx.ui.notify()) }"]
wrappers:
  matches: ["start({ reset: () => { stop(); repaint() } })", "function reset(all) { return service.reset(all) }"]
  misses: ["function walk(node) { walk(node.left); walk(node.right) }", "start({ size: () => 3 })"]

dynamic-eval:
  facts:
    calls:
      imported:
        vm: &vm [runInContext, runInNewContext, runInThisContext, compileFunction, Script]
        node:vm: *vm
  rule:
    any:
      - { kind: call_expression, has: { field: function, regex: '^((globalThis|window)\.)?(eval|Function)$' } }
      - pattern: new Function($$$)
      - kind: call_expression
        all:
          - has: { field: function, regex: '^(window\.)?set(Timeout|Interval)$' }
          - has: { field: arguments, has: { nthChild: 1, any: [{ kind: string }, { kind: template_string }] } }
  matches:
    ["eval(code)", 'new Function("a", code)', 'setTimeout("run()", 1)', 'import vm from "vm"; new vm.Script(code)']
  misses: ["model.eval(input)", "setTimeout(run, 1)"]
shell-exec:
  facts:
    calls:
      imported:
        child_process: &child-process [exec, execSync, execFile, execFileSync, spawn, spawnSync, fork]
        node:child_process: *child-process
        cross-spawn: [default, sync]
        execa: [execa, execaSync, execaCommand, execaCommandSync]
        shelljs: [exec]
  rule:
    kind: call_expression
    any:
      - regex: '^(util\.)?promisify\((\w+\.)?exec(File)?\)$'
      - has: { field: function, regex: '^Bun\.(spawn|spawnSync|\$)$' }
  matches:
    - import { exec as run } from "node:child_process"; run(command)
    - const cp = require("child_process"); cp.execSync(command)
    - const run = promisify(exec)
  misses: ['import "node:child_process"; /a/.exec(text)', 'import { exec } from "./db.js"; exec(query)']
html-injection:
  rule:
    any:
      - any: [{ kind: assignment_expression }, { kind: augmented_assignment_expression }]
        all:
          - has: { field: left, regex: '\.(innerHTML|outerHTML|srcdoc)$' }
          - not: { has: { field: right, matches: literal } }
      - kind: call_expression
        has:
          {
            field: function,
            regex: '(\.(insertAdjacentHTML|setHTMLUnsafe|bypassSecurityTrustHtml)|\bdocument\.write(ln)?)$',
          }
      - { kind: property_identifier, regex: ^dangerouslySetInnerHTML$ }
  utils:
    literal: { any: [{ kind: string }, { kind: template_string, not: { has: { kind: template_substitution } } }] }
  matches: ["el.innerHTML = name", "el.innerHTML += `<b>${name}</b>`", 'el.insertAdjacentHTML("beforeend", html)']
  misses: ['el.innerHTML = ""', "el.textContent = name", "const html = el.innerHTML"]
sql-strings:
  rule:
    matches: sql
    any:
      - kind: template_string
        has: { kind: template_substitution }
        not: { inside: { kind: call_expression, field: arguments } }
      - kind: binary_expression
        all: [{ has: { field: operator, regex: '^\+$' } }, { has: { matches: value, stopBy: end } }]
        not: { inside: { kind: binary_expression } }
  utils:
    value: { any: [{ kind: identifier }, { kind: member_expression }] }
  matches: ["db.query(`SELECT * FROM users WHERE id = ${id}`)", 'const q = "DELETE FROM " + table + " WHERE old"']
  misses:
    - db.query("SELECT * FROM users WHERE id = ?", [id])
    - sql`SELECT * FROM users WHERE id = ${id}`
    - ask(`Select a file from ${folder}`)
unsafe-deserialization:
  facts:
    calls:
      imported:
        node-serialize: [unserialize]
        serialize-to-js: [deserialize]
        funcster: [deepDeserialize]
        v8: [deserialize]
        node:v8: [deserialize]
  matches: ['const serializer = require("node-serialize"); serializer.unserialize(cookie)']
  misses: ["JSON.parse(cookie)"]
process-exit:
  rule: { kind: call_expression, has: { field: function, regex: '^(process\.(exit|abort)|Deno\.exit)$' } }
  matches: ["process.exit(1)"]
  misses: ["process.exitCode = 1", "dialog.exit()"]
