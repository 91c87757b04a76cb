version: "2"

run:
  build-tags: [disable_grpc_modules, e2e]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/whyred/whyred]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - intrange
    - makezero
    - nolintlint
    - reassign
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: (^|/)(cmd/whyred|pkg/cli|ci/e2e)/|_test\.go$

  settings:
    forbidigo:
      forbid:
        - pattern: ^(os\.(Args|Exit|Getenv|LookupEnv|Stdin|Stdout|Stderr)|fmt\.Print.*|print|println)$
          msg: only pkg/cli knows the process
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allow-types-before: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    testifylint:
      disable: [require-error, float-compare, encoded-compare]
    depguard:
      rules:
        # Each rule lists all of whyred that its packages may import.
        leaves:
          list-mode: lax
          files: ["**/pkg/report/**", "**/pkg/internal/artifact/**", "**/pkg/internal/search/**", "**/pkg/internal/shell/**", "!$test"]
          deny: &upstream
            - pkg: github.com/whyred/whyred
              desc: data flows one way; see docs/architecture.md
        redact:
          list-mode: lax
          files: ["**/pkg/internal/redact/**", "**/pkg/internal/message/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/internal/search
          deny: *upstream
        # Finding runs knows nothing of what is in them.
        locate:
          list-mode: lax
          files: ["**/pkg/internal/prow/**", "**/pkg/internal/await/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/redact
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/prow
          deny: *upstream
        # Readers make observations.
        read:
          list-mode: lax
          files: ["**/pkg/internal/logline/**", "**/pkg/internal/baseline/**", "**/pkg/internal/observe/**", "**/pkg/internal/platform/**", "**/pkg/internal/rules/**", "**/pkg/internal/read/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/english
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/redact
            - github.com/whyred/whyred/pkg/internal/search
            - github.com/whyred/whyred/pkg/internal/logline
            - github.com/whyred/whyred/pkg/internal/message
            - github.com/whyred/whyred/pkg/internal/baseline
            - github.com/whyred/whyred/pkg/internal/observe
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/read
            - github.com/whyred/whyred/pkg/internal/shell
          deny: *upstream
        # Diagnosis and its wording open no file.
        diagnose:
          list-mode: lax
          files: ["**/pkg/internal/reason/**", "**/pkg/internal/diagnose/**", "**/pkg/internal/explain/**", "**/pkg/internal/source/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/english
            - github.com/whyred/whyred/pkg/internal/redact
            - github.com/whyred/whyred/pkg/internal/search
            - github.com/whyred/whyred/pkg/internal/logline
            - github.com/whyred/whyred/pkg/internal/message
            - github.com/whyred/whyred/pkg/internal/baseline
            - github.com/whyred/whyred/pkg/internal/observe
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/reason
            - github.com/whyred/whyred/pkg/internal/diagnose
            - github.com/whyred/whyred/pkg/internal/shell
            - github.com/whyred/whyred/pkg/internal/source
          deny: *upstream
        # The layout lists directories, and reads no file.
        layout:
          list-mode: lax
          files: ["**/pkg/internal/layout/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/prow
            - github.com/whyred/whyred/pkg/internal/observe
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/diagnose
          deny: *upstream
        # The one loop between reading and diagnosis.
        inspect:
          list-mode: lax
          files: ["**/pkg/internal/inspect/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/prow
            - github.com/whyred/whyred/pkg/internal/layout
            - github.com/whyred/whyred/pkg/internal/redact
            - github.com/whyred/whyred/pkg/internal/logline
            - github.com/whyred/whyred/pkg/internal/baseline
            - github.com/whyred/whyred/pkg/internal/observe
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/read
            - github.com/whyred/whyred/pkg/internal/diagnose
            - github.com/whyred/whyred/pkg/internal/explain
            - github.com/whyred/whyred/pkg/internal/source
          deny: *upstream
        # These are handed a function that analyses one run.
        many-runs:
          list-mode: lax
          files: ["**/pkg/internal/history/**", "**/pkg/internal/sweep/**", "**/pkg/internal/digest/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/english
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/prow
            - github.com/whyred/whyred/pkg/internal/observe
            - github.com/whyred/whyred/pkg/internal/search
            - github.com/whyred/whyred/pkg/internal/digest
          deny: *upstream
        # Renderers see only a Report or a Digest.
        render:
          list-mode: lax
          files: ["**/pkg/internal/render/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/english
            - github.com/whyred/whyred/pkg/internal/render
            - github.com/whyred/whyred/pkg/internal/message
          deny: *upstream
        # Publishing never diagnoses.
        publish:
          list-mode: lax
          files: ["**/pkg/internal/publish/**", "**/pkg/internal/github/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/platform
            - github.com/whyred/whyred/pkg/internal/prow
            - github.com/whyred/whyred/pkg/internal/digest
            - github.com/whyred/whyred/pkg/internal/english
            - github.com/whyred/whyred/pkg/internal/redact
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/github
            - github.com/whyred/whyred/pkg/internal/render/markdown
          deny: *upstream
        # The library neither renders nor posts.
        triage:
          list-mode: lax
          files: ["**/pkg/triage/**", "!$test"]
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/artifact
            - github.com/whyred/whyred/pkg/internal/prow
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/inspect
            - github.com/whyred/whyred/pkg/internal/history
            - github.com/whyred/whyred/pkg/internal/baseline
            - github.com/whyred/whyred/pkg/internal/source
          deny: *upstream
        heavy:
          list-mode: lax
          files: [$all, "!**/ci/e2e/**"]
          deny:
            - {pkg: k8s.io, desc: a few small structs read what whyred needs}
            - {pkg: sigs.k8s.io, desc: a few small structs read what whyred needs}
