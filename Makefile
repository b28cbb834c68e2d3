GO ?= go
GOLANGCI_LINT ?= golangci-lint
WASM_BUILD = GOOS=js GOARCH=wasm $(GO) build -trimpath -ldflags='-s -w'

.PHONY: run build web test lint gate shots

run: build
	bin/retick serve

build: web
	$(GO) build -o bin/retick ./cmd/retick

web:
	$(WASM_BUILD) -o client/web/dist/game.wasm ./cmd/retick-client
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
