package program

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Kept says how a runner is compiled as the rules of a build that a server keeps.
type Kept struct {
	// Dir is the folder of the server's main package. Files may be written to WorkDir.
	Dir, WorkDir string
	// Env and Flags are those that the go command will be given.
	Env, Flags []string
	// Preview is the game's preview function as IMPORTPATH.Name, or [PreviewInMain], or empty for none.
	Preview string
	// Stable makes the program the same, byte for byte, after edits that move lines, or that change comments or unused
	// code. It takes a moment longer.
	Stable bool
}

// PreviewInMain is for a preview function that cannot be imported. Its source is taken from the main package.
const PreviewInMain = "main"

// KeptArgs returns what follows `go build` and its other flags, with the package last.
func (r *Runner) KeptArgs(ctx context.Context, k Kept) ([]string, error) {
	if err := r.locate(ctx, k.Dir); err != nil {
		return nil, err
	}
	o, files := newOverlay(k.WorkDir, r.Replace), map[string][]byte{}
	if r.games != nil {
		files["main.go"] = r.generatedMain()
	}
	if k.Preview != "" {
		importPath, function, err := r.previewOf(ctx, k, o)
		if err != nil {
			return nil, err
		}
		files["retick_preview.go"] = fmt.Appendf(nil, "package main\nimport %q\nimport preview %q\nfunc init() { work.KeptPreview = preview.%s }\n",
			workPackage, importPath, function)
	}
	target := []string{r.ImportPath}
	if len(files) > 0 && r.isDownloaded(r.dir) {
		var err error
		if target, err = r.copyOut(files, k.WorkDir); err != nil {
			return nil, err
		}
	} else {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			o.add(filepath.Join(r.dir, name), files[name])
		}
	}
	flags, err := o.flags()
	if err == nil && k.Stable {
		if err = r.stabilize(ctx, k, o, slices.Concat(k.Flags, flags, []string{"--"}, target)); err == nil {
			flags, err = o.flags()
		}
		// The go command heeds only the last -ldflags, and the game's own may set a variable of the rules.
		flags = append(flags, "-ldflags=-s -w -buildid= "+FlagValue(k.Flags, "ldflags"))
	}
	return slices.Concat(flags, []string{"--"}, target), err
}

// FlagValue returns what the go command would take as the value of a flag, or "".
func FlagValue(flags []string, name string) (value string) {
	for i, flag := range flags {
		switch key, given, joined := strings.Cut(flag, "="); {
		case key != "-"+name && key != "--"+name:
		case joined:
			value = given
		case i+1 < len(flags):
			value = flags[i+1]
		}
	}
	return value
}

// Packages returns import paths that, with all that they import, hold the rules.
func (r *Runner) Packages() (paths []string) {
	if r.games == nil {
		return []string{r.ImportPath}
	}
	for _, game := range r.games {
		paths = append(paths, game.importPath)
	}
	return paths
}

func (r *Runner) locate(ctx context.Context, dir string) (err error) {
	if r.moduleCache != "" {
		return nil
	}
	if r.games == nil {
		listing, err := Go(ctx, dir, nil, "list", "-find", "-f", `{{.Dir}}{{range .GoFiles}}{{"\n"}}{{.}}{{end}}`, "--", r.ImportPath)
		if err != nil {
			return err
		}
		lines := strings.Split(listing, "\n")
		r.dir, r.files = lines[0], lines[1:]
	}
	r.moduleCache, err = Go(ctx, dir, nil, "env", "GOMODCACHE")
	return err
}

// isDownloaded is true of a program that `go install` has fetched. The go command lets nothing there be overlaid.
func (r *Runner) isDownloaded(dir string) bool {
	return strings.HasPrefix(dir, r.moduleCache+string(filepath.Separator))
}

// copyOut writes the runner's files and some more to another folder, and returns their paths.
func (r *Runner) copyOut(files map[string][]byte, dir string) (paths []string, err error) {
	for _, name := range r.files {
		if files[name], err = os.ReadFile(filepath.Join(r.dir, name)); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, filepath.Join(dir, name))
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), files[name], 0o600))
	}
	return paths, err
}

func (r *Runner) previewOf(ctx context.Context, k Kept, o *overlay) (importPath, function string, err error) {
	if dot := strings.LastIndex(k.Preview, "."); dot >= 0 {
		return k.Preview[:dot], k.Preview[dot+1:], nil
	}
	if r.isDownloaded(k.Dir) {
		return "", "", errors.New("in a module that was downloaded, it must be an exported function outside package main")
	}
	importPath, err = extractPreview(ctx, k, o)
	return importPath, extractedPreview + "()", err
}

// stabilize overlays each file that the author may edit with its plain form.
func (r *Runner) stabilize(ctx context.Context, k Kept, o *overlay, args []string) error {
	const files = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listing, err := Go(ctx, k.Dir, k.Env, append([]string{"list", "-deps", "-f", files}, args...)...)
	if err != nil {
		return err
	}
	for line := range strings.Lines(listing) {
		path := filepath.Clean(strings.TrimSuffix(line, "\n"))
		if r.isDownloaded(path) || line == "\n" {
			continue
		}
		source := path
		if replaced, ok := o.replace[path]; ok {
			source = replaced
		}
		code, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		if plain, ok := plainForm(code); ok {
			o.add(path, plain)
		}
	}
	return nil
}
