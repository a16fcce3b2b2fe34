ci-steps:
  facts:
    entries: { kinds: [ci_step, ci_step_script], outermost: true }
  matches:
    - "jobs:\n  test:\n    steps:\n      - name: Test\n        run: npm test"
    - "test:\n  script:\n    - make test"
  misses: ["services:\n  db:\n    image: postgres"]
