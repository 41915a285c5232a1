version: "2"
run:
  build-tags: [agents, shots, webkit]
linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - dupl
    - errorlint
    - exhaustive
    - funlen
    - gocognit
    - gocritic
    - lll
    - nestif
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    # The directions between Skerry's own folders are in test/structure, which reads the source for every system.
    depguard:
      rules:
        everywhere:
          list-mode: lax
          deny:
            - pkg: github.com/alecthomas/chroma/v2/lexers
              desc: it reads every lexer at each start, so use platform/syntax
          files: ["!$test", "!**/assets/pack/**"]
        aws:
          list-mode: lax
          deny:
            - pkg: github.com/aws/aws-sdk-go-v2
              desc: it is too large for the main program, and belongs to skerry-deploy and the relay's function
          files: ["!$test", "!**/core/remote/deploy/aws/**", "!**/core/remote/relay/serverless/**"]
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 25
    lll:
      line-length: 120
    nestif:
      min-complexity: 5
    exhaustive:
      default-signifies-exhaustive: true
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Clean-up of what was only read, or is being given up.
      - linters: [errcheck]
        source: "defer .*(Close|RemoveAll)\\("
      # A test may tell one long story, or have a long table.
      - linters: [funlen]
        path: _test\.go
formatters:
  enable: [gofumpt, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
    gofumpt:
      module-path: skerry
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
