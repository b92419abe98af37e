- id: hookward
  name: hookward
  description: Refuses a commit that adds a secret. Builds hookward from source.
  entry: commit-scan pre-commit
  language: rust
  require_serial: true
  always_run: true
  stages: [pre-commit]

- id: hookward-system
  name: hookward
  description: Refuses a commit that adds a secret. Uses the commit-scan on PATH.
  entry: commit-scan pre-commit
  language: system
  require_serial: true
  always_run: true
  stages: [pre-commit]
