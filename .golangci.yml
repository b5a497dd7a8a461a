version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - dupl
    - durationcheck
    - errname
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005: many errors are whole sentences, shown as they are to the user or the model.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022]
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: early-return
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    paths: [tools/node_modules]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [alcove]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
