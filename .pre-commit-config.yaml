# The ruff that `./run lint` installs, so that the hooks and CI use one version.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv-dev/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv-dev/bin/ruff format --force-exclude
        language: system
        types: [python]
