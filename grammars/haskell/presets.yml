tasks:
  matches: ["main = forkIO (do\n  work\n  report)"]
  misses: ["main = mapM_ (\\item -> work item) items"]
captures:
  matches: ["start ctx = later (\\item -> stop ctx item)"]
  misses: ["start ctx = later (\\ctx -> stop ctx)"]

shell-exec:
  rule:
    {
      kind: variable,
      regex: ^(system|callCommand|spawnCommand|callProcess|readProcess|createProcess)$,
      not: { inside: { kind: import_name } },
    }
  matches: ["main = callCommand line"]
  misses: ["main = parseCommand line"]
process-exit:
  rule: { kind: variable, regex: ^(exitWith|exitFailure|exitSuccess|die)$, not: { inside: { kind: import_name } } }
  matches: ["main = exitFailure"]
  misses: ["main = closeDialog"]
