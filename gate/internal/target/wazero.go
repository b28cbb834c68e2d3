package target

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/replay/builds/sandbox"
)

func loadWazero(ctx context.Context, built artifact) (launcher, error) {
	code, err := os.ReadFile(built.path)
	if err != nil {
		return nil, err
	}
	// Only the machine code of the newest build is kept, since wazero never evicts any.
	all := filepath.Join(built.cacheDir, "wazero")
	dir := filepath.Join(all, fmt.Sprintf("%016x", xxhash.Sum64(code)))
	if _, err := os.Stat(dir); err != nil {
		if err := os.RemoveAll(all); err != nil {
			return nil, err
		}
	}
	program, err := sandbox.Compile(ctx, code, sandbox.Options{CacheDir: dir})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, stdin *os.File, stdout, stderr io.Writer) error {
		return program.Run(ctx, nil, stdin, stdout, stderr)
	}, nil
}
