GO ?= go
GOLANGCI_LINT ?= golangci-lint
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
WASM_BUILD = GOOS=js GOARCH=wasm $(GO) build -trimpath -ldflags='-s -w'

.PHONY: run build web test lint gate shots dist

run: build
	bin/retick serve

build: web
	$(GO) build -ldflags='-X main.version=$(VERSION)' -o bin/retick ./cmd/retick

web:
	$(WASM_BUILD) -o client/web/dist/game.wasm ./cmd/retick-client
	$(WASM_BUILD) -o client/web/dist/pad.wasm ./cmd/retick-pad
	install -m 644 "$$($(GO) env GOROOT)/lib/wasm/wasm_exec.js" client/web/dist/

test:
	$(GO) test ./...

lint:
	$(GO) vet ./...
	$(GOLANGCI_LINT) run ./...

gate:
	$(GO) run ./cmd/retick gate $(GATE_FLAGS)

shots:
	$(GO) run ./cmd/retick-shots -o dist/shots

dist: web
	$(GO) run ./cmd/retick-dist -version $(VERSION) $(DIST_FLAGS)
