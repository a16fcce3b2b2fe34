event-handlers:
  matches: ["trap 'reload' HUP"]
  misses: ["echo trap"]
tasks:
  matches: ["sync_files &"]
  misses: ["sync_files && report"]
empty-catch:
  rule: { kind: list, regex: '\|\|\s*(true|:)$' }
  matches: ["rm old || true"]
  misses: ["rm old || exit 1"]

dynamic-eval:
  rule: { kind: command, has: { field: name, regex: ^eval$ } }
  matches: ['eval "$line"']
  misses: ["echo eval"]
shell-exec:
  rule:
    any:
      - { kind: command, regex: '^(ba|z)?sh\s+-\w*c\s' }
      - { kind: pipeline, regex: '\|\s*(sudo\s+)?(ba|z)?sh(\s+-.*)?$' }
  matches: ['bash -c "$line"', "cat install.sh | sh"]
  misses: ["bash install.sh", "cat install.sh | sha1sum"]
sql-strings:
  rule: { kind: string, matches: sql, has: { any: [{ kind: simple_expansion }, { kind: expansion }] } }
  matches: ['psql -c "DELETE FROM $table"']
  misses: ['psql -c "DELETE FROM logs"']
process-exit:
  rule: { kind: command, has: { field: name, regex: ^exit$ } }
  matches: ["exit 1"]
  misses: ["echo exit"]
