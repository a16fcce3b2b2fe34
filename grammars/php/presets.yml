event-handlers:
  matches: ["<?php set_error_handler(function ($code) { report($code); });"]
  misses: ["<?php array_map(fn ($item) => save($item), $items);"]
timers:
  matches: ["<?php $loop->addTimer(5, function () { reset_all(); });"]
  misses: ["<?php sleep(5);"]
tasks:
  matches: ["<?php $fiber = new Fiber(function () { work(); });"]
  misses: ["<?php array_map(fn ($item) => work($item), $items);"]
empty-catch:
  rule: { kind: catch_clause, has: { field: body, matches: empty } }
  matches: ["<?php try { run(); } catch (Exception $e) { /* ignored */ }"]
  misses: ["<?php try { run(); } catch (Exception $e) { report($e); }"]
object-callbacks:
  matches: ["<?php start(['reset' => fn () => stop()]);"]
  misses: ["<?php start(['retries' => 3], fn () => stop());"]
captures:
  matches: ["<?php function start($ctx) { later(function () use ($ctx) { $ctx->stop(); }); }"]
  misses: ["<?php function start($ctx) { later(function ($ctx) { $ctx->stop(); }); }"]
wrappers:
  matches: ["<?php function close($store) { return $store->close(); }"]
  misses: ["<?php function size() { return 3; }"]

dynamic-eval:
  rule: { kind: function_call_expression, has: { field: function, regex: '^\\?(eval|create_function)$' } }
  matches: ["<?php eval($code);"]
  misses: ["<?php $model->eval($input);"]
shell-exec:
  rule:
    any:
      - kind: shell_command_expression
      - {
          kind: function_call_expression,
          has: { field: function, regex: '^\\?(exec|shell_exec|system|passthru|popen|proc_open)$' },
        }
  matches: ["<?php shell_exec($line);", "<?php $out = `ls $folder`;"]
  misses: ["<?php $pdo->exec($query);"]
html-injection:
  rule:
    any: [{ kind: echo_statement }, { kind: print_intrinsic }]
    has:
      stopBy: { kind: function_call_expression }
      kind: variable_name
      regex: '^\$_(GET|POST|REQUEST|COOKIE)$'
  matches: ["<?php echo '<b>' . $_GET['name'];"]
  misses: ["<?php echo htmlspecialchars($_GET['name']);"]
sql-strings:
  rule:
    matches: sql
    has: { kind: variable_name, stopBy: end }
    any:
      - {
          any: [{ kind: encapsed_string }, { kind: heredoc }, { kind: binary_expression }],
          not: { inside: { kind: binary_expression } },
        }
      - { kind: function_call_expression, has: { field: function, regex: '^\\?sprintf$' } }
  matches: ['<?php run("DELETE FROM $table");', "<?php run('DELETE FROM ' . $table);"]
  misses: ["<?php run('DELETE FROM users WHERE id = ?', [$id]);"]
unsafe-deserialization:
  rule:
    kind: function_call_expression
    has: { field: function, regex: '^\\?unserialize$' }
    not: { regex: allowed_classes }
  matches: ["<?php unserialize($cookie);"]
  misses: ["<?php unserialize($cookie, ['allowed_classes' => false]);"]
process-exit:
  rule:
    any:
      - kind: exit_statement
      - { kind: function_call_expression, has: { field: function, regex: ^(die|exit)$ } }
      - { kind: name, regex: ^(die|exit)$, inside: { kind: expression_statement } }
  matches: ["<?php exit(1);", "<?php run() or die('failed');"]
  misses: ["<?php $dialog->exit();"]
