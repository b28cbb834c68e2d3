package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Extension ends the name of a replay file.
const Extension = ".rtk"

// ReadFile reads a replay's bytes. It gives up on a file that does not start like one before reading the rest. Its
// errors give the cause and leave naming the file to the caller, as those of [Parse] do.
func ReadFile(path string) (data []byte, err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
	}()
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, int64(preambleSize)))
	if err != nil {
		return nil, err
	}
	if err := checkPreamble(start); err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
		return nil, errFileTooLarge
	}
	rest, err := io.ReadAll(io.LimitReader(file, MaxFileBytes))
	return append(start, rest...), err
}

// Find lists the files among paths, and the replays in the folders among them, at any depth. A folder with no
// replay in it is an error.
func Find(paths ...string) ([]string, error) {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path) // reading it will say what is wrong
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			// macOS leaves a ._ twin beside each file on a foreign disk.
			if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), Extension) &&
				!strings.HasPrefix(entry.Name(), "._") {
				files = append(files, filepath.Join(path, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: there is no %s file in this folder", path, Extension)
		}
	}
	return files, nil
}
