GO ?= go
GOLANGCI_LINT ?= golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
WEB ?= client/racing/web/dist

WASM_BUILD = GOOS=js GOARCH=wasm $(GO) build -trimpath -ldflags='-s -w' $(shell cat cmd/retick/serve_client.flags)

# The packages that have files for the browser alone.
BROWSER_PACKAGES = $(sort $(dir $(shell find . -name '*_js.go' -o -name '*_js_test.go') $(shell grep -rl --include='*.go' '^//go:build js' .)))

# A game with floats is refused in a build that fuses multiplies with adds. These two never do, and keep their caches.
ifeq ($(filter amd64v1 386,$(shell $(GO) env GOARCH)$(shell $(GO) env GOAMD64)),)
export GOFLAGS := $(shell $(GO) env GOFLAGS) -gcflags=all=-d=fmahash=qn
endif

.PHONY: run build web test tour lint gate shots dist bench

run: build
	bin/retick serve

build: web
	$(GO) build -ldflags='-X main.version=$(VERSION)' -o bin/retick ./cmd/retick

web:
	@echo "Building the game and the phone pad for the browser"
	@$(WASM_BUILD) -o $(WEB)/game.wasm ./cmd/retick-client
	@$(WASM_BUILD) -o $(WEB)/pad.wasm ./cmd/retick-pad
	@$(GO) run ./cmd/retick builds rules $(WEB)
	@install -m 644 "$$($(GO) env GOROOT)/lib/wasm/wasm_exec.js" $(WEB)/

# Tests with real sockets or a browser mostly wait, so more run at once than a small machine has cores. The
# server's wait longest, so they go first.
test:
	$(GO) test -timeout 30m -parallel 4 -p 3 $(TEST_FLAGS) ./transport/server ./...

# One package at a time: three pages of physics fall behind their match if they share two cores with a race.
tour:
	$(GO) test -timeout 30m -parallel 4 -p 1 $(TEST_FLAGS) ./cmd/internal/e2e ./examples -tour

lint:
	$(GO) vet ./...
	$(GOLANGCI_LINT) run ./...
	GOOS=js GOARCH=wasm $(GO) vet $(BROWSER_PACKAGES)
	GOOS=js GOARCH=wasm $(GOLANGCI_LINT) run $(BROWSER_PACKAGES)

gate:
	$(GO) run ./cmd/retick gate $(GATE_FLAGS)

shots:
	$(GO) run ./cmd/retick-shots -o dist/shots

dist: web
	$(GO) run ./cmd/retick-dist -version $(VERSION) -client $(WEB) $(DIST_FLAGS)

bench: web
	@$(GO) run ./cmd/retick-bench $(BENCH_FLAGS)
