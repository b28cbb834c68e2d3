GO ?= go
GOLANGCI_LINT ?= golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
WEB ?= client/web/dist

# Inlining adds a tenth to the download, so in the browser only the packages that run in every frame have it.
EBITEN = github.com/hajimehoshi/ebiten/v2
INLINED = runtime internal/runtime/... internal/abi internal/bytealg internal/byteorder internal/goarch internal/sync \
	math math/bits slices cmp sync/... syscall/js encoding/binary image image/color github.com/cespare/... $(EBITEN) \
	$(addprefix $(EBITEN)/internal/,ui atlas buffered mipmap affine graphics graphicscommand graphicsdriver/...) \
	$(addprefix ./,core/... sim/... rollback/... client/view/... client/internal/sound/...)
WASM_BUILD = GOOS=js GOARCH=wasm $(GO) build -trimpath -ldflags='-s -w' -gcflags=all=-l $(INLINED:%=-gcflags=%=)

# The packages that have files for the browser alone.
BROWSER_PACKAGES = $(sort $(dir $(shell find . -name '*_js.go' -o -name '*_js_test.go') $(shell grep -rl --include='*.go' '^//go:build js' .)))

.PHONY: run build web test lint gate shots dist bench

run: build
	bin/retick serve

build: web
	$(GO) build -ldflags='-X main.version=$(VERSION)' -o bin/retick ./cmd/retick

web:
	@echo "Building the game and the phone pad for the browser"
	@$(WASM_BUILD) -o $(WEB)/game.wasm ./cmd/retick-client
	@$(WASM_BUILD) -o $(WEB)/pad.wasm ./cmd/retick-pad
	@install -m 644 "$$($(GO) env GOROOT)/lib/wasm/wasm_exec.js" $(WEB)/

test:
	$(GO) test -timeout 30m $(TEST_FLAGS) ./...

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
