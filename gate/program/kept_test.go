package program_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/examples/testdata/crate/rules"
	"github.com/retick/retick/gate/program"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
)

// game is a copy of the crate game in a module of its own.
type game struct {
	t   *testing.T
	dir string
}

func newGame(t *testing.T) game {
	g := game{t, t.TempDir()}
	must(0, os.CopyFS(filepath.Join(g.dir, "rules"), os.DirFS("../../examples/testdata/crate/rules")))
	g.write("go.mod", "module example.com/crate\ngo 1.26\n")
	g.write("main.go", "package main\nimport _ \"example.com/crate/rules\"\nfunc main() {}")
	must(program.Go(t.Context(), g.dir, nil, "work", "init", ".", must(filepath.Abs("../.."))))
	return g
}

func (g game) write(name, code string) {
	must(0, os.MkdirAll(filepath.Dir(filepath.Join(g.dir, name)), 0o755))
	must(0, os.WriteFile(filepath.Join(g.dir, name), []byte(code), 0o644))
}

func (g game) editRules(from, to string) {
	code := string(must(os.ReadFile(filepath.Join(g.dir, "rules", "rules.go"))))
	if !strings.Contains(code, from) {
		g.t.Fatalf("the rules have no %q", from)
	}
	g.write("rules/rules.go", strings.Replace(code, from, to, 1))
}

func (g game) compile(pattern string, k program.Kept) (built string, err error) {
	k.Dir, k.WorkDir = g.dir, g.t.TempDir()
	built = filepath.Join(k.WorkDir, "runner.exe")
	args, err := must(program.Find(g.t.Context(), g.dir, pattern)).KeptArgs(g.t.Context(), k)
	if err == nil {
		_, err = program.Go(g.t.Context(), g.dir, k.Env, append([]string{"build", "-trimpath", "-ldflags=-s -w", "-o", built}, args...)...)
	}
	return built, err
}

func TestOnlyAChangeOfTheRulesMakesAnotherBuild(t *testing.T) {
	g := newGame(t)
	compile := func() []byte {
		return must(os.ReadFile(must(g.compile(".", program.Kept{Env: []string{"GOOS=wasip1", "GOARCH=wasm"}, Stable: true}))))
	}
	first := compile()
	g.editRules("const damage = 9\n", "// The harm of a hit.\n\nconst damage = 9\n\nfunc Draw(s *State) int32 {\n\treturn s.Harm\n}\n")
	g.editRules("{ return State{Crate: 100} }", "{\n\t\t// It starts whole.\n\t\treturn State{\n\t\t\tCrate: 100,\n\t\t}\n\t}")
	if !bytes.Equal(compile(), first) {
		t.Error("comments, layout and unused code made another build")
	}
	if g.editRules("damage = 9", "damage = 10"); bytes.Equal(compile(), first) {
		t.Error("another constant made the same build")
	}
}

const mainWithPreview = `package main

import (
	_ "embed"
	"os"

	"example.com/crate/rules"
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
)

//go:embed title.txt
var title string

var mark string

func init() { mark = "!" }

type card struct{ tools string }

func (c *card) words() string { return c.tools + mark }

func main() {
	tools.Main(tools.Config{Name: os.Args[0], Rules: rules.Game.Rules, Serve: tools.ServeConfig{
		Preview: func(*replay.Replay) (preview.Preview, error) {
			os := card{title}
			return preview.Preview{Title: os.words()}, nil
		},
	}})
}
`

func TestAPreviewInMainIsKeptWithAGamesOwnRunner(t *testing.T) {
	g := newGame(t)
	g.write("main.go", mainWithPreview)
	g.write("title.txt", "A crate")
	g.write("runner/main.go", "package main\nimport (\n\"example.com/crate/rules\"\n\"github.com/retick/retick/gate/runner\"\n)\nfunc main() { runner.Main(rules.Game.Rules) }")
	built := must(g.compile("./runner", program.Kept{Preview: program.PreviewInMain}))
	if bytes.Contains(must(os.ReadFile(built)), []byte("retick/transport/server")) {
		t.Error("the kept rules hold the server")
	}
	file := must(replay.Record(must(rules.Game.Start(must(rules.Game.Spec(1, 1, struct{}{})))), func(*core.PackedFrame) error { return nil }))
	if out := doJob(t, built, work.Job{Kind: work.Preview, Replay: file}); out.Title != "A crate!" {
		t.Errorf("the preview: %+v", out)
	}
	g.write("main.go", strings.Replace(mainWithPreview, "func main() {", "func main() {\nmark = os.Args[1]", 1))
	if _, err := g.compile("./runner", program.Kept{Preview: program.PreviewInMain}); err == nil || !strings.Contains(err.Error(), "variable mark") {
		t.Errorf("a preview that depends on the command line: %v", err)
	}
}

func doJob(t *testing.T, built string, job work.Job) (out work.Outcome) {
	cmd := exec.CommandContext(t.Context(), built, work.Argument)
	cmd.Stdin = bytes.NewReader(must(wire.Marshal(job)))
	_, answer, _ := bytes.Cut(must(cmd.Output()), []byte(work.Mark))
	must(0, wire.Unmarshal(answer, &out))
	return out
}
