package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// ReadUpTo reads no more than the first bytes of a file, which may be endless.
func ReadUpTo(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// WriteOutput is [StreamOutput] for bytes that are ready.
func WriteOutput(cmd *cobra.Command, path string, data []byte) error {
	return StreamOutput(cmd, path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// StreamOutput has write fill the path given with -o, or standard output for "" or "-". A file that is already there
// is replaced whole, or not at all after an error or an interrupt.
func StreamOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	var err error
	switch target, _ := filepath.EvalSymlinks(path); {
	case path == "" || path == "-":
		path, err = "standard output", write(cmd.OutOrStdout())
	case isSpecial(path):
		err = writeThrough(path, write)
	default:
		err = replaceFile(cmd.Context(), cmp.Or(target, path), write)
	}
	// These name a temporary file.
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	}
	return err
}

// isSpecial reports whether path is something that must not be renamed over, such as /dev/null or a link to nothing.
func isSpecial(path string) bool {
	_, missing := os.Lstat(path)
	info, err := os.Stat(path)
	return missing == nil && (err != nil || !info.Mode().IsRegular())
}

func writeThrough(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

func replaceFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if old, err := os.Stat(path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no modes.
	}
	if err := write(interruptible{ctx, file}); err != nil {
		return err
	}
	if err := cmp.Or(file.Sync(), file.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

type interruptible struct {
	ctx context.Context
	out io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(data)
}

// KeepInput refuses, as wrong usage, an output that is the file being read, under any name. An input of "-" is
// standard input, and an output of "" or "-" is standard output.
func KeepInput(input, output string) error {
	in, _ := os.Stat(input)
	if input == "-" {
		input = output
		in, _ = os.Stdin.Stat()
	}
	out, _ := os.Stat(output)
	if output == "" || output == "-" {
		out, _ = os.Stdout.Stat()
	}
	if os.SameFile(in, out) && in.Mode().IsRegular() {
		return Usage(fmt.Errorf("the output would overwrite %s, which is the input", input))
	}
	return nil
}
