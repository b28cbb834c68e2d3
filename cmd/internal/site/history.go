package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// History is the git repository that holds a game's source.
type History struct {
	options Options
	root    string
}

// OpenHistory fails if the source, or its repository, cannot be found.
func OpenHistory(ctx context.Context, options Options) (*History, error) {
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	h := &History{options: options, root: src.dir}
	// The way up keeps the spelling that the go command uses, where a link leads to the repository.
	up, err := h.git(ctx, "rev-parse", "--show-cdup")
	h.root = filepath.Join(src.dir, strings.TrimSpace(up))
	return h, err
}

func (h *History) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = h.root
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), err
}

// LastCommit returns the commit that last changed a file, or HEAD if none has.
func (h *History) LastCommit(ctx context.Context, path string) string {
	path, _ = filepath.Abs(path) // Then git finds no commit.
	if commit, err := h.git(ctx, "log", "-1", "--format=%H", "--", path); err == nil && commit != "" {
		return strings.TrimSpace(commit)
	}
	return "HEAD"
}

// RulesAt compiles the rules for wasip1 as they were at a commit. It leaves the checkout as it is.
func (h *History) RulesAt(ctx context.Context, commit string) ([]byte, error) {
	changed, err := h.git(ctx, "diff", "--name-only", "--no-renames", "-z", commit, "--")
	added, addedErr := h.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err := errors.Join(err, addedErr); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "retick-history")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	replace := map[string]string{}
	for name := range strings.FieldsFuncSeq(added, isZero) {
		if strings.HasSuffix(name, ".go") {
			replace[filepath.Join(h.root, name)] = ""
		}
	}
	for name := range strings.FieldsFuncSeq(changed, isZero) {
		then := ""
		if contents, err := h.git(ctx, "cat-file", "blob", commit+":"+name); err == nil {
			then = filepath.Join(scratch, strconv.Itoa(len(replace)))
			if err := os.WriteFile(then, []byte(contents), 0o600); err != nil {
				return nil, err
			}
		}
		replace[filepath.Join(h.root, name)] = then
	}
	code, _, err := compileRules(ctx, h.options, replace)
	return code, err
}

func isZero(r rune) bool { return r == 0 }
