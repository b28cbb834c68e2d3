package target

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func loadWazero(ctx context.Context, built artifact) (launcher, error) {
	code, err := os.ReadFile(built.path)
	if err != nil {
		return nil, err
	}
	cache, err := compilationCache(built.cacheDir, code)
	if err != nil {
		return nil, err
	}
	// Compiled code cannot be preempted, so without CloseOnContextDone an endless
	// loop in the rules would stop this process's garbage collector, and so all of it.
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache).WithCloseOnContextDone(true))
	built.source.onClose(func() { _, _ = engine.Close(context.Background()), cache.Close(context.Background()) })
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return nil, err
	}
	compiled, err := engine.CompileModule(ctx, code)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) error {
		// By default wazero fakes the clock and randomness, which would hide a game's use of them.
		config := wazero.NewModuleConfig().WithName("").WithArgs("runner").
			WithStdin(stdin).WithStdout(stdout).WithStderr(stderr).
			WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
		module, err := engine.InstantiateModule(ctx, compiled, config)
		if err != nil {
			return err
		}
		return module.Close(ctx)
	}, nil
}

// compilationCache keeps the machine code of the newest build only, since wazero never evicts any.
func compilationCache(buildDir string, code []byte) (wazero.CompilationCache, error) {
	all := filepath.Join(buildDir, "wazero")
	dir := filepath.Join(all, fmt.Sprintf("%016x", xxhash.Sum64(code)))
	if _, err := os.Stat(dir); err != nil {
		if err := os.RemoveAll(all); err != nil {
			return nil, err
		}
	}
	return wazero.NewCompilationCacheWithDir(dir)
}
