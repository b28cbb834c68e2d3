package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	runner "github.com/retick/retick/gate/program"
)

// What stands between a program and its client.
var (
	ErrNoToolchain = errors.New("the browser's client is not built in, and there is no go command on PATH to compile it with")
	ErrNoSource    = errors.New("the browser's client is not built in, and this program's source cannot be found to compile it from")
)

// source is the folder of a server's main package.
type source struct{ dir string }

// findSource prefers the very files that the running program was compiled from, because a client must have the same
// rules as its server.
func findSource(ctx context.Context, dir string) (source, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return source{}, ErrNoToolchain
	}
	if dir != "" {
		dir, err := filepath.Abs(dir)
		return source{dir}, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return source{}, ErrNoSource
	}
	return locate(ctx, compiledIn(), info)
}

func locate(ctx context.Context, compiledIn string, info *debug.BuildInfo) (source, error) {
	if stat, err := os.Stat(compiledIn); err == nil && stat.IsDir() && filepath.IsAbs(compiledIn) {
		return source{compiledIn}, nil
	}
	// Only a module that `go install` fetched has a sum.
	if module := info.Main; module.Sum != "" {
		var fetched struct{ Dir string }
		listing, err := source{os.TempDir()}.goCommand(ctx, nil, "mod", "download", "-json", module.Path+"@"+module.Version)
		if err != nil || json.Unmarshal([]byte(listing), &fetched) != nil {
			return source{}, fmt.Errorf("%w (%s@%s could not be downloaded)", ErrNoSource, module.Path, module.Version)
		}
		return source{filepath.Join(fetched.Dir, strings.TrimPrefix(info.Path, module.Path))}, nil
	}
	dir, err := source{"."}.goCommand(ctx, nil, "list", "-find", "-f", "{{.Dir}}", "--", info.Path)
	if err != nil {
		return source{}, ErrNoSource
	}
	return source{dir}, nil
}

// compiledIn returns the folder of main.main, which is not absolute in a build with -trimpath.
func compiledIn() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		if frame, more := frames.Next(); frame.Function == "main.main" {
			return filepath.Dir(frame.File)
		} else if !more {
			return ""
		}
	}
}

// changedSinceLinking names a file of the server's source, outside the module cache, that is newer than the running
// program, if it finds one.
func (s source) changedSinceLinking(ctx context.Context) string {
	const ownFiles = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{range $.GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}` +
		`{{range $.EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{.GoMod}}{{"\n"}}{{end}}{{end}}`
	self, _ := os.Executable()
	program, err := os.Stat(self)
	if err != nil {
		return ""
	}
	listing, _ := s.goCommand(ctx, nil, "list", "-deps", "-f", ownFiles, ".")
	for path := range strings.SplitSeq(listing, "\n") {
		// The module cache is read-only, and its files are as new as their download.
		if file, err := os.Stat(path); err == nil && file.Mode()&0o200 != 0 && file.ModTime().After(program.ModTime()) {
			return path
		}
	}
	return ""
}

func (s source) goCommand(ctx context.Context, env []string, args ...string) (string, error) {
	return runner.Go(ctx, s.dir, env, args...)
}
