- id: sightline
  name: sightline
  description: Fails on the lifecycle warnings that the commit introduces.
  entry: sightline check --since HEAD --tracked --no-daemon
  language: node
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
