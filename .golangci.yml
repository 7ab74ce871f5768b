version: "2"

run:
  timeout: 10m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [sayso]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - gosec
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    gosec:
      excludes:
        - G101 # it takes the error code asks_for_secret for one
        - G204 # tests start the built binary
        - G304 # the operator names the files that are read
    depguard:
      rules:
        base:
          files: ["**/store/**", "**/render/**", "**/delivery/**", "**/assets/**"]
          deny:
            - {pkg: "sayso/app", desc: "imports run one way: cli, app, doors, operations, then store, render and delivery"}
        store-and-render:
          files: ["**/store/**", "**/render/**"]
          deny:
            - {pkg: "sayso/delivery", desc: "imports run one way: cli, app, doors, operations, then store, render and delivery"}
        render:
          files: ["**/render/**"]
          deny:
            - {pkg: "sayso/store", desc: "pages are drawn from view structs"}
        carriers:
          files: ["**/store/**", "**/delivery/**"]
          deny:
            - {pkg: "sayso/render", desc: "they know no product rule"}
        doors:
          files: ["**/app/api/**", "**/app/mcp/**", "**/app/web/**", "**/app/admin/**", "**/app/inbox/**", "**/app/oauth/**", "**/app/gateway/**", "!$test"]
          deny:
            - {pkg: "sayso/app/api", desc: "no door imports another"}
            - {pkg: "sayso/app/mcp", desc: "no door imports another"}
            - {pkg: "sayso/app/web", desc: "no door imports another"}
            - {pkg: "sayso/app/admin", desc: "no door imports another"}
            - {pkg: "sayso/app/inbox", desc: "no door imports another"}
            - {pkg: "sayso/app/oauth", desc: "no door imports another"}
            - {pkg: "sayso/app/gateway", desc: "no door imports another"}
            - {pkg: "sayso/app/core", desc: "a door reaches the data through an operation"}
            - {pkg: "sayso/app$", desc: "imports run one way: cli, app, doors, operations, then store, render and delivery"}
            - {pkg: "sayso/app/cli", desc: "imports run one way: cli, app, doors, operations, then store, render and delivery"}
        operations:
          files:
            - "**/app/{ask,chat,gate,keys,leader,notify,operator,person,present,results,retention,search,task,usage}/**"
            - "**/app/{attachment,condition,paging,receipt,report,review,secretcheck,upstream}/**"
            - "!$test"
          deny:
            - {pkg: "sayso/app/api", desc: "an operation knows no door"}
            - {pkg: "sayso/app/mcp", desc: "an operation knows no door"}
            - {pkg: "sayso/app/web", desc: "an operation knows no door"}
            - {pkg: "sayso/app/admin", desc: "an operation knows no door"}
            - {pkg: "sayso/app/inbox", desc: "an operation knows no door"}
            - {pkg: "sayso/app/oauth", desc: "an operation knows no door"}
            - {pkg: "sayso/app/gateway", desc: "an operation knows no door"}
            - {pkg: "sayso/app/auth", desc: "an operation knows no door"}
            - {pkg: "sayso/app/guard", desc: "an operation knows no door"}
            - {pkg: "sayso/app/cli", desc: "an operation knows no door"}
            - {pkg: "sayso/app$", desc: "an operation knows no door"}
        lifecycle:
          files: ["**/app/{lifecycle,identity,outbox,core}/**", "!$test"]
          list-mode: lax
          allow: [sayso/app/approval, sayso/app/identity, sayso/app/outbox, sayso/app/core, sayso/app/config, sayso/app/wire, sayso/app/fault, sayso/app/keyring]
          deny:
            - {pkg: "sayso/app", desc: "what the operations stand on knows none of them"}
        approval:
          files: ["**/app/approval/**", "!$test"]
          list-mode: lax
          allow: [sayso/app/wire, sayso/render/jsontree]
          deny:
            - {pkg: "sayso/", desc: "the verdict is a pure function"}
        leaves:
          files: ["**/app/wire/**", "**/app/fault/**", "**/app/keyring/**", "**/app/rpc/**", "!$test"]
          deny:
            - {pkg: "sayso/store", desc: "a leaf imports only leaves"}
            - {pkg: "sayso/render", desc: "a leaf imports only leaves"}
            - {pkg: "sayso/delivery", desc: "a leaf imports only leaves"}
            - {pkg: "sayso/app/ask", desc: "a leaf imports only leaves"}
            - {pkg: "sayso/app/config", desc: "a leaf imports only leaves"}
        sql:
          files: ["$all", "!**/store/**", "!$test"]
          deny:
            - {pkg: "database/sql", desc: "all SQL is in store"}
            - {pkg: "modernc.org/sqlite", desc: "all SQL is in store"}
        validator:
          files: ["$all", "!**/render/schema/**", "!$test"]
          deny:
            - {pkg: "github.com/santhosh-tekuri/jsonschema", desc: "only render/schema validates"}
            - {pkg: "github.com/dlclark/regexp2", desc: "only render/schema runs a schema's patterns"}
