event-handlers:
  matches: ["class A { void F() { button.Click += (sender, e) => Save(); } }"]
  misses: ["class A { void F() { items.Select(item => item.Size); } }"]
timers:
  matches: ["using System.Threading;\nclass A { void F() { var timer = new Timer(_ => Reset(), null, 0, 5); } }"]
  misses: ["class A { void F() { Thread.Sleep(5); } }"]
tasks:
  matches: ["using System.Threading.Tasks;\nclass A { void F() { var task = Task.Run(() => Work()); } }"]
  misses: ["class A { void F() { items.ForEach(item => Work(item)); } }"]
fire-and-forget:
  facts: {}
  rule:
    any:
      - kind: invocation_expression
        has: { field: function, regex: '(Async(<.*>)?|\bTask\.Run|\bFactory\.StartNew)$' }
        inside: { any: [{ kind: expression_statement }, { kind: assignment_expression, regex: '^_\s*=' }] }
      - {
          kind: method_declaration,
          all: [{ has: { kind: modifier, regex: ^async$ } }, { has: { field: returns, regex: ^void$ } }],
        }
  matches: ["class A { void F() { _ = SaveAsync(); } }", "class A { async void F() { await Save(); } }"]
  misses: ["class A { async Task F() { await SaveAsync(); } }"]
empty-catch:
  rule: { kind: catch_clause, has: { field: body, matches: empty } }
  matches: ["class A { void F() { try { Run(); } catch (Exception) { } } }"]
  misses: ["class A { void F() { try { Run(); } catch (Exception) { throw; } } }"]
object-callbacks:
  matches: ["class A { void F() { Start(new Deps { Reset = () => Stop() }); } }"]
  misses: ["class A { void F() { Start(new Deps { Retries = 3 }, () => Stop()); } }"]
captures:
  matches: ["class A { void F(Context ctx) { Later(() => ctx.Stop()); } }"]
  misses: ["class A { void F(Context ctx) { Later(other => other.Stop()); } }"]
wrappers:
  matches: ["class A { void Close() { db.Close(); } }"]
  misses: ["class A { int Size() { return 3; } }"]

dynamic-eval:
  rule:
    {
      kind: invocation_expression,
      has: { field: function, regex: '\b(CSharpScript\.(Evaluate|Run)Async(<.*>)?|Assembly\.Load(From|File)?)$' },
    }
  matches: ["class A { void F() { CSharpScript.EvaluateAsync(code); } }"]
  misses: ["class A { void F() { model.EvaluateAsync(input); } }"]
shell-exec:
  rule:
    any:
      - { kind: invocation_expression, has: { field: function, regex: '\bProcess\.Start$' } }
      - { kind: object_creation_expression, has: { field: type, regex: '\bProcessStartInfo$' } }
  matches: ['class A { void F() { Process.Start("sh", line); } }']
  misses: ["class A { void F() { timer.Start(); } }"]
html-injection:
  rule:
    any:
      - { kind: invocation_expression, has: { field: function, regex: '\b(Html\.Raw|Response\.Write)$' } }
      - { kind: object_creation_expression, has: { field: type, regex: '\b(HtmlString|MarkupString)$' } }
  matches: ["class A { void F() { Html.Raw(comment); } }"]
  misses: ["class A { void F() { Html.Encode(comment); } }"]
sql-strings:
  rule:
    matches: sql
    any:
      - kind: interpolated_string_expression
        has: { kind: interpolation }
        not:
          {
            inside:
              {
                kind: argument,
                inside: { follows: { regex: '(Interpolated(Async)?|\.FromSql|\.ExecuteSql(Async)?)$' } },
              },
          }
      - { kind: invocation_expression, has: { field: function, regex: '^[sS]tring\.Format$' } }
      - {
          kind: binary_expression,
          has: { kind: identifier, stopBy: end },
          not: { inside: { kind: binary_expression } },
        }
  matches:
    ['class A { void F() { Run($"DELETE FROM {table}"); } }', 'class A { void F() { Run("DELETE FROM " + table); } }']
  misses: ['class A { void F() { db.Users.FromSqlInterpolated($"SELECT * FROM users WHERE id = {id}"); } }']
unsafe-deserialization:
  rule:
    any:
      - {
          kind: object_creation_expression,
          has: { field: type, regex: '\b((Binary|Soap|Los|ObjectState)Formatter|NetDataContractSerializer)$' },
        }
      - { kind: member_access_expression, regex: '^TypeNameHandling\.(All|Auto|Objects|Arrays)$' }
  matches: ["class A { void F() { new BinaryFormatter().Deserialize(stream); } }"]
  misses: ["class A { void F() { JsonSerializer.Deserialize<User>(stream); } }"]
process-exit:
  rule: { kind: invocation_expression, has: { field: function, regex: '\bEnvironment\.(Exit|FailFast)$' } }
  matches: ["class A { void F() { Environment.Exit(1); } }"]
  misses: ["class A { void F() { Monitor.Exit(gate); } }"]
