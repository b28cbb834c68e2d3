//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	errHalfway := errors.New("halfway")
	for name, c := range map[string]struct {
		halfway func(interrupt func()) error
		err     error
		holds   string
	}{
		"finished":    {func(func()) error { return nil }, nil, "new"},
		"failed":      {func(func()) error { return errHalfway }, errHalfway, "old"},
		"interrupted": {func(interrupt func()) error { interrupt(); return nil }, context.Canceled, "old"},
	} {
		for _, output := range []string{"file", "link"} {
			dir := t.TempDir()
			file := filepath.Join(dir, "file")
			if err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Symlink("file", filepath.Join(dir, "link"))); err != nil {
				t.Fatal(err)
			}
			ctx, interrupt := context.WithCancel(t.Context())
			cmd := new(cobra.Command)
			cmd.SetContext(ctx)
			err := StreamOutput(cmd, filepath.Join(dir, output), func(out io.Writer) error {
				_, err := io.WriteString(out, "new")
				return errors.Join(err, c.halfway(interrupt))
			})
			interrupt()
			holds, _ := os.ReadFile(file)
			info, _ := os.Stat(file)
			entries, _ := os.ReadDir(dir)
			if !errors.Is(err, c.err) || string(holds) != c.holds || info.Mode() != 0o600 || len(entries) != 2 {
				t.Errorf("%s, to a %s: %v, %q with mode %v, in a folder of %v", name, output, err, holds, info.Mode(), entries)
			}
		}
	}
}
