package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"github.com/retick/retick/cmd/internal/shrink"
	runner "github.com/retick/retick/gate/program"
	"github.com/retick/retick/replay/builds"
)

const (
	lockRetry = 50 * time.Millisecond
	// quietBuild is longer than a build that has nothing to do.
	quietBuild = 2 * time.Second
)

var (
	wasmEnv = []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}
	wasiEnv = []string{"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"}
)

// compile returns the programs, and the toolchain's own script that runs them.
func compile(ctx context.Context, options Options) (*Site, error) {
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return nil, err
	}
	cacheDir, err := src.cacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no folder to compile the browser's client into: %w", err)
	}
	lock := flock.New(filepath.Join(cacheDir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer lock.Close()

	site := &Site{MapFS: fstest.MapFS{}, Kinship: Same}
	if changed := src.changedSinceLinking(ctx); changed != "" && options.Dir == "" {
		site.Kinship = Unknown
		_, _ = fmt.Fprintf(options.Notices, "%s is newer than this program. If the rules have changed, build the program again, "+
			"or its players will run other rules than it does.\n", changed)
	}
	what := "the browser's client"
	if len(options.Programs) == 0 {
		what = "the rules, to keep them"
	}
	slow := time.AfterFunc(quietBuild, func() {
		_, _ = fmt.Fprintln(options.Notices, "Compiling "+what+". The first time takes up to a minute.")
	})
	defer slow.Stop()

	c := &compiler{source: src, options: options, output: cacheDir, workDir: cacheDir, stable: true}
	if !c.followProgram(ctx) {
		site.Kinship = Unknown
	}
	paths, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	for name, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if _, forBrowsers := options.Programs[name]; forBrowsers {
			data = shrink.Program(data)
		}
		site.MapFS[name] = &fstest.MapFile{Data: data}
	}
	return site, nil
}

// compiler makes a site's programs in a folder, as often as it is asked to.
type compiler struct {
	source
	options         Options
	output, workDir string
	// stable is set for rules whose name must outlast an edit that does not change them.
	stable bool
	// tuning is added to the environment of each build.
	tuning []string
	// These are looked up once.
	goroot  string
	goflags []string
	runner  *runner.Runner
}

// run returns where each file is, by name. Rules that cannot be compiled are no error, since the game can be played
// without them.
func (c *compiler) run(ctx context.Context) (paths map[string]string, err error) {
	if c.goroot == "" {
		values, err := c.goCommand(ctx, nil, "env", "GOROOT", "GOFLAGS")
		if err != nil {
			return nil, err
		}
		goroot, goflags, _ := strings.Cut(values, "\n")
		c.goroot, c.goflags = goroot, strings.Fields(goflags)
	}
	var rulesErr error
	var rules sync.WaitGroup
	defer rules.Wait()
	rulesPath := filepath.Join(c.output, builds.RulesFile)
	if c.options.Runner != "" {
		rules.Go(func() { rulesErr = c.buildRules(ctx, rulesPath) })
	}
	paths = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.options.Programs)) {
		paths[name], paths["wasm_exec.js"] = filepath.Join(c.output, name), filepath.Join(c.goroot, "lib", "wasm", "wasm_exec.js")
		if err := c.build(ctx, wasmEnv, c.options.Programs[name], paths[name], append(c.clientFlags(), "--", c.options.Programs[name])); err != nil {
			return nil, err
		}
	}
	if rules.Wait(); rulesErr != nil && ctx.Err() == nil {
		_ = os.Remove(rulesPath) // It is of older source, if it is there.
		_, _ = fmt.Fprintf(c.options.Notices, "The rules cannot be kept, so once they change the server cannot verify this build's replays: %v\n", rulesErr)
		if _, refused := errors.AsType[*CompileError](rulesErr); refused {
			_, _ = fmt.Fprintf(c.options.Notices, "The rules' package must compile for wasip1, so it cannot import an engine. "+
				"Move what draws or reads keys to the client, or begin its files with //go:build %s\n", clientTag)
		}
	} else if c.options.Runner != "" {
		paths[builds.RulesFile] = rulesPath
	}
	return paths, ctx.Err()
}

func (c *compiler) buildRules(ctx context.Context, output string) (err error) {
	if err := c.findRunner(ctx); err != nil {
		return err
	}
	try := func(preview string) error {
		args, err := c.runner.KeptArgs(ctx, runner.Kept{
			Dir: c.dir, WorkDir: c.workDir, Env: wasiEnv, Flags: c.options.BuildFlags, Preview: preview, Stable: c.stable,
		})
		if err != nil {
			return err
		}
		return c.build(ctx, wasiEnv, c.runner.ImportPath, output, slices.Concat(c.options.BuildFlags, args))
	}
	withPreview := try(c.options.Preview)
	if withPreview == nil || c.options.Preview == "" {
		return withPreview
	}
	if err = try(""); err == nil {
		_, _ = fmt.Fprintf(c.options.Notices, "The rules are kept without the preview function, so old links will have plain previews: %v\n", withPreview)
	}
	return err
}

// findRunner falls back, as the gate does, on the module's only runner.
func (c *compiler) findRunner(ctx context.Context) (err error) {
	if c.runner != nil {
		return nil
	}
	if c.runner, err = runner.Find(ctx, c.dir, c.options.Runner); err != nil && c.options.Runner == "." {
		c.runner, err = runner.Find(ctx, c.dir, "")
	}
	return err
}

// CompileRules returns the rules that [Build] would.
func CompileRules(ctx context.Context, options Options) ([]byte, error) {
	code, _, err := compileRules(ctx, options, nil)
	return code, err
}

// compileRules reads other contents for some files, as runner.Runner.Replace has them.
func compileRules(ctx context.Context, options Options, replace map[string]string) (code []byte, sourceDecides bool, err error) {
	src, err := findSource(ctx, options.Dir)
	if err != nil {
		return nil, false, err
	}
	c := &compiler{source: src, options: options, stable: replace == nil}
	if err := c.findRunner(ctx); err != nil {
		return nil, false, err
	}
	sourceDecides = c.followProgram(ctx)
	if c.workDir, err = os.MkdirTemp("", "retick-rules"); err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(c.workDir)
	c.runner.Replace = replace
	output := filepath.Join(c.workDir, builds.RulesFile)
	if err := c.buildRules(ctx, output); err != nil {
		return nil, false, err
	}
	code, err = os.ReadFile(output)
	return code, sourceDecides, err
}

// cacheDir is the source's own, so that two checkouts do not undo each other's builds.
func (s source) cacheDir() (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(userCache, "retick", "site", fmt.Sprintf("%s-%016x", filepath.Base(s.dir), xxhash.Sum64String(s.dir)))
	return dir, os.MkdirAll(dir, 0o700)
}

// build relies on the go command to leave an output alone that is up to date. -buildmode=exe refuses a package that
// is not a main, and -trimpath keeps this machine's folders from players.
func (c *compiler) build(ctx context.Context, env []string, program, output string, args []string) error {
	build := []string{"build", "-buildmode=exe", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	_, err := c.goCommand(ctx, slices.Concat(env, c.tuning), slices.Concat(build, args)...)
	if err != nil && ctx.Err() == nil {
		return &CompileError{Program: program, Output: err.Error(), target: strings.TrimPrefix(env[0], "GOOS=")}
	}
	return err
}

// CompileError is the compiler's refusal of a program.
type CompileError struct {
	Program string
	// Output is what the go command printed, in lines.
	Output string

	target string
}

func (e *CompileError) Error() string {
	return e.Program + " does not compile for " + cmp.Or(map[string]string{"js": "the browser"}[e.target], e.target) + ":\n" + e.Output
}
