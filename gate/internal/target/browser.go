package target

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay/builds/sandbox"
)

//go:embed page.html
var page []byte

func findBrowser() (loader, error) {
	if _, err := chromium.Find(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return func(_ context.Context, built artifact) (launcher, error) { return built.runInBrowser, nil }, nil
}

// runInBrowser serves the runner on loopback, under a path that only the browser is told.
func (built artifact) runInBrowser(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) error {
	ctx, finish := context.WithCancelCause(ctx)
	defer finish(nil)

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	secret := "/" + rand.Text()
	server := &http.Server{
		Handler:           http.StripPrefix(secret, built.site(stdin, stdout, stderr, finish)),
		ReadHeaderTimeout: time.Minute,
	}
	go func() { finish(server.Serve(listener)) }()
	defer server.Close()

	profile, err := os.MkdirTemp(filepath.Dir(built.path), "profile")
	if err != nil {
		return err
	}
	browser, err := chromium.Command(ctx, profile, "--no-proxy-server", "http://"+listener.Addr().String()+secret+"/")
	if err != nil {
		return err
	}
	log := &sandbox.Excerpt{Limit: crashBytes}
	browser.Stderr = log
	err = browser.Run()
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errPageDone):
		return nil
	case cause != nil:
		return cause
	default:
		return errors.Join(errors.New("the browser closed early"), err, errors.New(log.String()))
	}
}

var errPageDone = errors.New("the page has finished")

func (built artifact) site(stdin *os.File, stdout, stderr io.Writer, finish func(error)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	for name, path := range map[string]string{"wasm_exec.js": built.source.wasmExec(), "runner.wasm": built.path, "stdin": stdin.Name()} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	}
	for name, stream := range map[string]io.Writer{"stdout": stdout, "stderr": stderr} {
		mux.HandleFunc("POST /"+name, func(_ http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(stream, r.Body); err != nil {
				finish(err)
			}
		})
	}
	mux.HandleFunc("POST /exit", func(_ http.ResponseWriter, r *http.Request) {
		switch failure, err := io.ReadAll(r.Body); {
		case err != nil:
			finish(err)
		case len(failure) > 0:
			finish(errors.New(string(failure)))
		default:
			finish(errPageDone)
		}
	})
	return mux
}
