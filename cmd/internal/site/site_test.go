package site

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/andybalholm/brotli"

	runner "github.com/retick/retick/gate/program"
	"github.com/retick/retick/replay/builds"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func program(text string) string { return "package main\nfunc main() { println(`" + text + "`) }\n" }

// newModule makes a game with a client, and gives the test a cache of its own.
func newModule(t *testing.T) Options {
	dir := t.TempDir()
	t.Setenv("GOCACHE", must(source{dir}.goCommand(t.Context(), nil, "env", "GOCACHE")))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	write(t, filepath.Join(dir, "go.mod"), "module example.com/game\ngo 1.26\n")
	write(t, filepath.Join(dir, "main.go"), program("server"))
	write(t, filepath.Join(dir, "client", "main.go"), program("first words"))
	return Options{Title: "Cat & <Mouse>", Dir: dir, Programs: map[string]string{ClientFile: "./client"}, Notices: io.Discard}
}

func TestAClientIsCompiledAgainOnlyWhenItChanges(t *testing.T) {
	options := newModule(t)
	cached := filepath.Join(must(source{options.Dir}.cacheDir()), ClientFile)
	files := must(Build(t.Context(), options))
	if err := fstest.TestFS(files, "index.html", "loader.js", "status.js", "status.css", "wasm_exec.js", ClientFile); err != nil {
		t.Error(err)
	}
	client := must(fs.ReadFile(files, ClientFile))
	if !bytes.HasPrefix(client, []byte("\x00asm")) || !bytes.Contains(client, []byte("first words")) || bytes.Contains(client, []byte(options.Dir)) {
		t.Error("the client is not the program in WebAssembly, or it names its folder")
	}
	if page := string(must(fs.ReadFile(files, "index.html"))); !strings.Contains(page, "<title>Cat &amp; &lt;Mouse&gt;</title>") {
		t.Errorf("the title is not text in %s", page)
	}

	// A second name keeps the first file from being mistaken for a successor.
	if err := os.Link(cached, cached+".first"); err != nil {
		t.Fatal(err)
	}
	must(Build(t.Context(), options))
	if !os.SameFile(must(os.Stat(cached)), must(os.Stat(cached+".first"))) {
		t.Error("an unchanged client was linked again")
	}
	write(t, filepath.Join(options.Dir, "client", "main.go"), program("second words"))
	if !bytes.Contains(must(fs.ReadFile(must(Build(t.Context(), options)), ClientFile)), []byte("second words")) {
		t.Error("a changed client was served from the cache")
	}

	for code, cause := range map[string]string{"package main\nfunc main() { nothing() }": "main.go:2:15: undefined: nothing", "package client": "main"} {
		write(t, filepath.Join(options.Dir, "client", "main.go"), code)
		_, err := Build(t.Context(), options)
		if failed, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(failed.Output, cause) {
			t.Errorf("%q gave %v", code, err)
		}
	}
}

func TestAFinishedBuildNeedsNoToolchain(t *testing.T) {
	t.Setenv("PATH", "")
	pages := fstest.MapFS{"index.html": {Data: []byte("own")}, "art/ball.png": {}, ".env": {}, ".git/config": {}}
	if _, err := Build(t.Context(), Options{Pages: pages}); !errors.Is(err, ErrNoToolchain) {
		t.Errorf("without a client: %v", err)
	}
	pages[ClientFile] = &fstest.MapFile{}
	files := must(Build(t.Context(), Options{Pages: pages}))
	if err := fstest.TestFS(files, "art/ball.png", "loader.js"); err != nil {
		t.Error(err)
	}
	if page := must(fs.ReadFile(files, "index.html")); string(page) != "own" {
		t.Errorf("the game's own page gave way to %s", page)
	}
	if hidden := must(fs.Glob(files, ".*")); len(hidden) > 0 {
		t.Errorf("the site has %v", hidden)
	}
}

func TestACompressedClientIsAFinishedBuild(t *testing.T) {
	t.Setenv("PATH", "")
	var packed bytes.Buffer
	compressor := brotli.NewWriter(&packed)
	must(io.WriteString(compressor, "the whole client"))
	must(0, compressor.Close())
	pages := fstest.MapFS{ClientFile + ".br": {Data: packed.Bytes()}}
	files := must(Build(t.Context(), Options{Pages: pages}))
	if string(must(fs.ReadFile(files, ClientFile))) != "the whole client" || !bytes.Equal(must(fs.ReadFile(files, ClientFile+".br")), packed.Bytes()) {
		t.Errorf("the site lacks a form of the client: %v", files)
	}
	pages[ClientFile+".br"].Data = packed.Bytes()[:packed.Len()/2]
	if _, err := Build(t.Context(), Options{Pages: pages}); err == nil || !strings.Contains(err.Error(), ClientFile+".br") {
		t.Errorf("half a client: %v", err)
	}
}

func TestSourceIsFound(t *testing.T) {
	module, elsewhere := newModule(t).Dir, t.TempDir()
	info := &debug.BuildInfo{Path: "example.com/game"}
	t.Chdir(elsewhere)
	if found, err := locate(t.Context(), module, info); found.dir != module {
		t.Errorf("where it was compiled: %v, %v", found, err)
	}
	t.Setenv("GOPROXY", "off")
	for _, compiledIn := range []string{"example.com/game", filepath.Join(module, "gone")} {
		t.Chdir(elsewhere)
		if found, err := locate(t.Context(), compiledIn, info); !errors.Is(err, ErrNoSource) {
			t.Errorf("%s, from outside the module: %v, %v", compiledIn, found, err)
		}
		t.Chdir(filepath.Join(module, "client"))
		if found, err := locate(t.Context(), compiledIn, info); found.dir != module {
			t.Errorf("%s, from inside the module: %v, %v", compiledIn, found, err)
		}
	}
}

func TestAnInstalledProgramFetchesItsOwnVersion(t *testing.T) {
	options, proxy := newModule(t), t.TempDir()
	const goMod = "module example.com/game\ngo 1.26\n"
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, text := range map[string]string{"go.mod": goMod, "cmd/server/main.go": program("server"), "cmd/client/main.go": program("released")} {
		must(io.WriteString(must(archive.Create("example.com/game@v1.0.0/"+name)), text))
	}
	must(0, archive.Close())
	for suffix, text := range map[string]string{".zip": zipped.String(), ".mod": goMod, ".info": `{"Version":"v1.0.0"}`} {
		write(t, filepath.Join(proxy, "example.com", "game", "@v", "v1.0.0"+suffix), text)
	}
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")

	info := &debug.BuildInfo{Path: "example.com/game/cmd/server", Main: debug.Module{Path: "example.com/game", Version: "v1.0.0", Sum: "h1:"}}
	options.Dir = must(locate(t.Context(), "example.com/game@v1.0.0/cmd/server", info)).dir
	options.Programs[ClientFile] = "example.com/game/cmd/client"
	if !bytes.Contains(must(fs.ReadFile(must(Build(t.Context(), options)), ClientFile)), []byte("released")) {
		t.Error("the client is not the released one")
	}
	info.Main.Version = "v1.0.1"
	if _, err := locate(t.Context(), "", info); !errors.Is(err, ErrNoSource) {
		t.Errorf("a version that is not there: %v", err)
	}
}

func TestSourceNewerThanTheServerIsNoticed(t *testing.T) {
	src := source{newModule(t).Dir}
	server := filepath.Join(src.dir, "main.go")
	write(t, server, "package main\nimport (_ \"embed\"; _ \"example.com/physics\")\n//go:embed map.txt\nvar level string\nfunc main() {}")
	write(t, filepath.Join(src.dir, "map.txt"), "a crate")
	write(t, filepath.Join(src.dir, "go.mod"), "module example.com/game\ngo 1.26\nrequire example.com/physics v0.0.0\nreplace example.com/physics => ./physics\n")
	write(t, filepath.Join(src.dir, "physics", "go.mod"), "module example.com/physics\n")
	write(t, filepath.Join(src.dir, "physics", "physics.go"), "package physics\n")
	for _, name := range []string{"physics/physics.go", "physics/go.mod", "main.go", "map.txt", "go.mod"} {
		path := filepath.Join(src.dir, name)
		if changed := src.changedSinceLinking(t.Context()); filepath.Clean(changed) != path {
			t.Errorf("%s is new, but it finds %q", name, changed)
		}
		must(0, os.Chtimes(path, time.Time{}, time.Unix(1, 0)))
	}
	if changed := src.changedSinceLinking(t.Context()); changed != "" {
		t.Errorf("only the client is new: %q", changed)
	}
}

func TestWritingOverTheEmbeddedClientCompilesANewOne(t *testing.T) {
	options := newModule(t)
	options.Pages = fstest.MapFS{ClientFile: {Data: []byte("old")}}
	for output, want := range map[string]string{filepath.Join(options.Dir, "site"): "first words", t.TempDir(): "old"} {
		write(t, filepath.Join(output, ClientFile), "old")
		options.Output = output
		if client := must(fs.ReadFile(must(Build(t.Context(), options)), ClientFile)); !bytes.Contains(client, []byte(want)) {
			t.Errorf("the client for %s lacks %q", output, want)
		}
	}
}

func TestEmbeddedPagesOfOtherRulesAreCompiledAfresh(t *testing.T) {
	options := Options{Dir: "../../../examples/testdata/crate", Runner: ".", Programs: map[string]string{ClientFile: "./client"}, Notices: io.Discard}
	rules := must(CompileRules(t.Context(), options))
	for embedded, isKept := range map[string]bool{string(rules): true, string(rules) + "older": false} {
		options.Pages = fstest.MapFS{ClientFile: {Data: []byte("embedded")}, builds.RulesFile: {Data: []byte(embedded)}}
		site := must(Build(t.Context(), options))
		if kept := string(site.MapFS[ClientFile].Data) == "embedded"; kept != isKept || site.Kinship != Same || !bytes.Equal(site.MapFS[builds.RulesFile].Data, rules) {
			t.Errorf("the embedded client is served: %v, want %v", kept, isKept)
		}
	}
}

func TestOnlyAClientGetsItsTagAndItKeepsTheOthers(t *testing.T) {
	options := newModule(t)
	write(t, filepath.Join(options.Dir, "client", "main.go"), "//go:build retick_client && touch\n\n"+program("drawing"))
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=touch")
	must(Build(t.Context(), options))
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=other")
	options.BuildFlags = []string{"-tags", "touch"}
	must(Build(t.Context(), options))

	var notices strings.Builder
	c := &compiler{source: source{options.Dir}, options: options, output: t.TempDir(), workDir: t.TempDir()}
	c.options.Runner, c.options.Notices, c.runner = "./rules", &notices, &runner.Runner{ImportPath: "example.com/game/rules"}
	write(t, filepath.Join(options.Dir, "rules", "main.go"), "package main\nimport _ \"syscall/js\"\nfunc main() {}")
	if paths := must(c.run(t.Context())); paths[builds.RulesFile] != "" || !strings.Contains(notices.String(), "//go:build retick_client") {
		t.Errorf("rules that import a platform give %v, and the author is told %q", paths, &notices)
	}
	write(t, filepath.Join(options.Dir, "rules", "main.go"), program("rules"))
	write(t, filepath.Join(options.Dir, "rules", "draw.go"), "//go:build retick_client\n\npackage main\nimport _ \"syscall/js\"")
	if must(c.run(t.Context()))[builds.RulesFile] == "" {
		t.Errorf("the rules were compiled with the drawing: %s", &notices)
	}
}
