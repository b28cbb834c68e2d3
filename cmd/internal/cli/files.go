package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/google/renameio/v2/maybe"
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

// WriteOutput writes what a command made to the path given with -o, or to standard output for "" or "-". A file that
// is already there is replaced whole or not at all.
func WriteOutput(cmd *cobra.Command, path string, data []byte) error {
	if path == "" || path == "-" {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	write := maybe.WriteFile
	// Renaming over a link or a device such as /dev/null would replace it, not write to it.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		write = os.WriteFile
	}
	if err := write(path, data, fs.FileMode(0o644)); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err // it names a temporary file
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// KeepInput refuses, as wrong usage, an output that is the file being read, under any name.
func KeepInput(input, output string) error {
	in, inErr := os.Stat(input)
	out, outErr := os.Stat(output)
	if inErr == nil && outErr == nil && in.Mode().IsRegular() && os.SameFile(in, out) {
		return Usage(fmt.Errorf("-o would overwrite %s, which is the input", input))
	}
	return nil
}
