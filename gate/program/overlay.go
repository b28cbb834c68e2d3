package program

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strconv"
)

// overlay is files that the go command reads as if they were in the source, which stays as it is.
type overlay struct {
	workDir string
	// replace gives where each really is.
	replace map[string]string
	written int
	err     error
}

func newOverlay(workDir string, replace map[string]string) *overlay {
	o := &overlay{workDir: workDir, replace: map[string]string{}}
	maps.Copy(o.replace, replace)
	return o
}

func (o *overlay) add(path string, code []byte) {
	o.written++
	o.replace[path] = filepath.Join(o.workDir, "overlay"+strconv.Itoa(o.written)+".go")
	o.err = errors.Join(o.err, os.WriteFile(o.replace[path], code, 0o600))
}

// flags also returns the errors of add.
func (o *overlay) flags() ([]string, error) {
	if len(o.replace) == 0 {
		return nil, nil
	}
	path := filepath.Join(o.workDir, "overlay.json")
	encoded, err := json.Marshal(map[string]map[string]string{"Replace": o.replace})
	return []string{"-overlay=" + path}, errors.Join(o.err, err, os.WriteFile(path, encoded, 0o600))
}
