# The presets of ast_grep_search. A language has those that its own presets.yml, or an inherited one, lists.
# There, a preset has these keys, and finds what either its rule or its facts find:
#
#   rule, utils      An ast-grep rule and its helpers.
#   facts.entries    Tests on Sightline's entries: kinds, roles, captures, wraps, outermost.
#   facts.calls      Tests on calls: effects (of a library model), imported (names by module), async, discarded.
#   matches, misses  Examples with exactly one hit, and with none. `npm test -- presets` runs them.
#
# `facts` defaults to the value in this file, and `{}` turns it off. Unlike rules, facts know scopes and imports,
# so they skip a shadowed `ctx` and find a renamed `exec`.

event-handlers:
  group: navigation
  description: Listeners, routes and hooks, and the calls that register a named function as one
  facts:
    entries: { roles: [event_handler] }
    calls: { effects: [registers] }
timers:
  group: navigation
  description: Code that is scheduled to run later
  facts:
    entries: { kinds: [timer] }
    calls: { effects: [schedules] }
tasks:
  group: navigation
  description: Threads, goroutines and other work that runs alongside
  facts:
    entries: { roles: [task] }
    calls: { effects: [spawns] }
fire-and-forget:
  group: navigation
  description: Work that is started with its result dropped
  facts:
    calls: { effects: [spawns], discarded: true }
empty-catch:
  group: navigation
  description: Handlers that swallow an error
  utils:
    # Braces that hold only comments.
    empty: { regex: '^\{(\s|//.*\n|/\*(?s:[^*]|\*+[^*/])*\*+/)*\}$' }
object-callbacks:
  group: navigation
  description: Functions that are properties of an object; pattern is the property, such as resetService
  facts:
    entries: { kinds: [object_property_callback] }
captures:
  group: navigation
  description: Closures that use an outer variable; pattern is the variable, such as ctx.ui
  facts:
    entries: { captures: true }
wrappers:
  group: navigation
  description: Functions that do little but pass a call on; pattern is their name or the callee's
  facts:
    entries: { wraps: true }
ci-steps:
  group: navigation
  description: Steps and scripts of CI workflows

dynamic-eval:
  group: audit
  description: Text that is run as code
shell-exec:
  group: audit
  description: Shell commands and child processes
html-injection:
  group: audit
  description: Values that reach HTML unescaped
sql-strings:
  group: audit
  description: SQL built by concatenation, interpolation or formatting
  utils:
    # A string that opens with a statement in one letter case, as a sentence such as "Select a file from" does not.
    sql:
      regex: |-
        (?sx) (["'`] | ^ | <<\S+) \s* (
          SELECT\s.+\sFROM | INSERT\s+INTO | UPDATE\s.+\sSET | DELETE\s+FROM | (DROP|ALTER|CREATE)\s+TABLE |
          select\s.+\sfrom | insert\s+into | update\s.+\sset | delete\s+from | (drop|alter|create)\s+table ) \b
unsafe-deserialization:
  group: audit
  description: Deserializers that can run code or build any type
process-exit:
  group: audit
  description: Calls that end the process
