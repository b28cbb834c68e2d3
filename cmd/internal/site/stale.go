package site

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/retick/retick/replay/builds"
)

// Kinship is whether the rules among some pages are the running program's own.
type Kinship int

// The kinships.
const (
	// Unknown is all that can be said without Go and the very source that the program was compiled from, or
	// if flags of the go command bear on the rules.
	Unknown Kinship = iota
	Same
	Different
)

// CompareRules compiles the running program's rules, if it can, and compares them with those among some pages.
func CompareRules(ctx context.Context, options Options, pages fs.FS) Kinship {
	theirs, err := fs.ReadFile(pages, builds.RulesFile)
	// Source that was found in any other way may be of another version than the program.
	if err != nil || options.Runner == "" || options.Dir == "" && !isOwnSource(ctx) {
		return Unknown
	}
	// Another Go makes other bytes of the same rules.
	if !bytes.Contains(theirs, []byte(runtime.Version())) {
		return Unknown
	}
	options.Notices = io.Discard
	own, sourceDecides, err := compileRules(ctx, options, nil)
	switch {
	case err != nil || !sourceDecides:
		return Unknown
	case bytes.Equal(own, theirs):
		return Same
	default:
		return Different
	}
}

func isOwnSource(ctx context.Context) bool {
	dir := compiledIn()
	if _, err := os.Stat(dir); err != nil || !filepath.IsAbs(dir) {
		return false
	}
	src, err := findSource(ctx, dir)
	return err == nil && src.changedSinceLinking(ctx) == ""
}
