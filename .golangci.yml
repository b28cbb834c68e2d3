version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  exclusions:
    presets:
      - std-error-handling
  settings:
    gocognit:
      min-complexity: 35
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Errors may start with the path of a Go field.
      checks: [all, -ST1005]
    # Which top-level folder may import which. Tests may reach further.
    depguard:
      rules:
        core:
          list-mode: lax
          files: ["${base-path}/core/**", "!$test"]
          allow:
            - github.com/retick/retick/core
          deny:
            - pkg: github.com/retick/retick/
              desc: core may import nothing else of ours
        rollback:
          list-mode: lax
          files: ["${base-path}/rollback/**", "!$test"]
          allow:
            - github.com/retick/retick/rollback
            - github.com/retick/retick/core
          deny:
            - pkg: github.com/retick/retick/
              desc: rollback may import core
        replay:
          list-mode: lax
          files: ["${base-path}/replay/**", "!$test"]
          allow:
            - github.com/retick/retick/replay
            - github.com/retick/retick/core
          deny:
            - pkg: github.com/retick/retick/
              desc: replay may import core
        transport:
          list-mode: lax
          files: ["${base-path}/transport/**", "!$test"]
          allow:
            - github.com/retick/retick/transport
            - github.com/retick/retick/core
            - github.com/retick/retick/rollback
            - github.com/retick/retick/replay
          deny:
            - pkg: github.com/retick/retick/
              desc: transport may import core, rollback, replay
        gate:
          list-mode: lax
          files: ["${base-path}/gate/**", "!$test"]
          allow:
            - github.com/retick/retick/gate
            - github.com/retick/retick/core
            - github.com/retick/retick/rollback
            - github.com/retick/retick/replay
          deny:
            - pkg: github.com/retick/retick/
              desc: gate may import core, rollback, replay
        sim:
          list-mode: lax
          files: ["${base-path}/sim/**", "!${base-path}/sim/lobby/*.go", "!$test"]
          allow:
            - github.com/retick/retick/sim
            - github.com/retick/retick/core
          deny:
            - pkg: github.com/retick/retick/
              desc: sim may import core
        lobby:
          list-mode: lax
          files: ["${base-path}/sim/lobby/*.go", "!$test"]
          allow:
            - github.com/retick/retick/sim
            - github.com/retick/retick/core
            - github.com/retick/retick/replay
            - github.com/retick/retick/transport/room
          deny:
            - pkg: github.com/retick/retick/
              desc: the lobby may import sim, core, replay, transport/room
        client:
          list-mode: lax
          files: ["${base-path}/client/**", "!${base-path}/client/racing/**", "!$test"]
          allow:
            - github.com/retick/retick/client
            - github.com/retick/retick/core
            - github.com/retick/retick/rollback
            - github.com/retick/retick/replay
            - github.com/retick/retick/transport
          deny:
            - pkg: github.com/retick/retick/
              desc: client may import core, rollback, replay, transport
        framework:
          list-mode: lax
          files: ["${base-path}/client/**", "!${base-path}/client/racing/**", "${base-path}/examples/**"]
          deny:
            - pkg: github.com/retick/retick/client/racing
              desc: the framework and the examples know nothing of racing
        racing:
          list-mode: lax
          files: ["${base-path}/client/racing/**", "!$test"]
          allow:
            - github.com/retick/retick/client
            - github.com/retick/retick/core
            - github.com/retick/retick/rollback
            - github.com/retick/retick/replay
            - github.com/retick/retick/transport
            - github.com/retick/retick/sim
          deny:
            - pkg: github.com/retick/retick/
              desc: the racing game may import client, core, rollback, replay, transport, sim
        games:
          list-mode: lax
          files: ["${base-path}/client/racing/**", "${base-path}/sim/**", "${base-path}/examples/**", "!$test"]
          deny:
            - pkg: github.com/retick/retick/client/internal
              desc: a game imports only what is promised
            - pkg: github.com/retick/retick/core/yardstick
              desc: a game imports only what is promised
            - pkg: github.com/retick/retick/gate/program
              desc: a game imports only what is promised
            - pkg: github.com/retick/retick/replay/board/post
              desc: a game imports only what is promised
            - pkg: github.com/retick/retick/replay/board/ranking
              desc: a game imports only what is promised
            - pkg: github.com/retick/retick/replay/builds
              desc: a game imports only what is promised
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**", "${base-path}/cmd/tools/**", "!$test"]
          deny:
            - pkg: github.com/retick/retick/sim
              desc: the examples and every game's commands know nothing of racing
            - pkg: github.com/retick/retick/fixtures
              desc: the examples and every game's commands know nothing of racing
        fixtures:
          list-mode: lax
          files: ["${base-path}/fixtures/**", "!$test"]
          deny:
            - pkg: github.com/retick/retick/
              desc: fixtures may import nothing of ours
        rules:
          list-mode: lax
          files: ["${base-path}/sim/**", "!${base-path}/sim/trackbuild/**", "!$test"]
          deny:
            - pkg: github.com/retick/retick/sim/trackbuild
              desc: the builder uses floats, so the rules never import it
        simulation:
          list-mode: lax
          files: ["${base-path}/sim/**", "!${base-path}/sim/lobby/**", "!$test"]
          deny:
            - pkg: github.com/retick/retick/sim/lobby
              desc: the lobby knows of rooms, so the rules never import it

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
