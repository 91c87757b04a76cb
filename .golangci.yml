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
    - lll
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
    lll:
      line-length: 140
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
        # Each rule lists all of whyred that its packages may import. A path allows the packages below it,
        # unless it ends in $.
        leaves:
          list-mode: lax
          files:
            - "**/pkg/report/**"
            - "**/pkg/internal/source/artifact/**"
            - "**/pkg/internal/textutil/**"
            - "!$test"
          deny: &upstream
            - pkg: github.com/whyred/whyred
              desc: data flows one way; see docs/architecture.md
        text:
          list-mode: lax
          files:
            - "**/pkg/internal/read/redact/**"
            - "**/pkg/internal/message/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/internal/textutil/search
          deny: *upstream
        # Finding runs knows nothing of what is in them.
        locate:
          list-mode: lax
          files:
            - "**/pkg/internal/source/prow/**"
            - "**/pkg/internal/source/await/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/read/redact
            - github.com/whyred/whyred/pkg/internal/rules/vocabulary
          deny: *upstream
        # Readers make observations.
        read:
          list-mode: lax
          files:
            - "**/pkg/internal/read/**"
            - "**/pkg/internal/observation/**"
            - "**/pkg/internal/rules/**"
            - "**/pkg/internal/diagnose/baseline/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/textutil
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/read
            - github.com/whyred/whyred/pkg/internal/message
            - github.com/whyred/whyred/pkg/internal/observation
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/diagnose/baseline
          deny: *upstream
        # Diagnosis and its wording open no file.
        diagnose:
          list-mode: lax
          files:
            - "**/pkg/internal/diagnose/*.go"
            - "**/pkg/internal/diagnose/errorline/**"
            - "**/pkg/internal/summary/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/textutil
            - github.com/whyred/whyred/pkg/internal/read/logline
            - github.com/whyred/whyred/pkg/internal/read/redact
            - github.com/whyred/whyred/pkg/internal/message
            - github.com/whyred/whyred/pkg/internal/observation
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/diagnose
            - github.com/whyred/whyred/pkg/internal/summary/sourcecode
          deny: *upstream
        # It lists directories, and reads no file.
        runfiles:
          list-mode: lax
          files:
            - "**/pkg/internal/source/runfiles/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/observation
            - github.com/whyred/whyred/pkg/internal/rules/vocabulary
            - github.com/whyred/whyred/pkg/internal/diagnose$
          deny: *upstream
        # The one loop between reading and diagnosis.
        pipeline:
          list-mode: lax
          files:
            - "**/pkg/internal/pipeline/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/source/runfiles
            - github.com/whyred/whyred/pkg/internal/read
            - github.com/whyred/whyred/pkg/internal/observation
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/diagnose
            - github.com/whyred/whyred/pkg/internal/summary
          deny: *upstream
        # These are handed a function that analyses one run.
        runs:
          list-mode: lax
          files:
            - "**/pkg/internal/runs/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/textutil
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/observation
            - github.com/whyred/whyred/pkg/internal/runs/digest
          deny: *upstream
        # Renderers see only a Report or a Digest.
        render:
          list-mode: lax
          files:
            - "**/pkg/internal/output/**"
            - "!**/pkg/internal/output/publish/**"
            - "!**/pkg/internal/output/github/**"
            - "!**/pkg/internal/output/rendertest/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/textutil/english
            - github.com/whyred/whyred/pkg/internal/message
            - github.com/whyred/whyred/pkg/internal/output/phrases
          deny: *upstream
        # Publishing never diagnoses.
        publish:
          list-mode: lax
          files:
            - "**/pkg/internal/output/publish/**"
            - "**/pkg/internal/output/github/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/textutil/english
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/read/redact
            - github.com/whyred/whyred/pkg/internal/rules
            - github.com/whyred/whyred/pkg/internal/runs/digest
            - github.com/whyred/whyred/pkg/internal/output/github
            - github.com/whyred/whyred/pkg/internal/output/markdown
          deny: *upstream
        # The library neither renders nor posts.
        triage:
          list-mode: lax
          files:
            - "**/pkg/triage/**"
            - "!$test"
          allow:
            - github.com/whyred/whyred/pkg/report
            - github.com/whyred/whyred/pkg/internal/source/artifact
            - github.com/whyred/whyred/pkg/internal/source/prow
            - github.com/whyred/whyred/pkg/internal/rules$
            - github.com/whyred/whyred/pkg/internal/pipeline
            - github.com/whyred/whyred/pkg/internal/runs/history
            - github.com/whyred/whyred/pkg/internal/diagnose/baseline
            - github.com/whyred/whyred/pkg/internal/summary/sourcecode
          deny: *upstream
        heavy:
          list-mode: lax
          files: [$all, "!**/ci/e2e/**"]
          deny:
            - {pkg: k8s.io, desc: a few small structs read what whyred needs}
            - {pkg: sigs.k8s.io, desc: a few small structs read what whyred needs}
