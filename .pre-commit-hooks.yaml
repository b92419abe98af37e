- id: hookward
  name: hookward
  description: Refuses a commit that adds a secret. Builds hookward from source.
  entry: commit-scan
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: hookward-system
  name: hookward
  description: Refuses a commit that adds a secret. Uses the commit-scan on PATH.
  entry: commit-scan
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
