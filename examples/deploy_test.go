package examples

import (
	"flag"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var deploys = flag.Bool("deploys", false, "change, compile and deploy a game several times")

// author has a copy of a game in a module of its own, which is named after the game's folder.
type author struct{ reader }

func newAuthor(t *testing.T, folder string) *author {
	if !*deploys {
		t.Skip("it needs -deploys")
	}
	checkout, err := filepath.Abs("..")
	must(t, err)
	a, module := &author{reader{t: t, dir: t.TempDir(), cache: t.TempDir()}}, "example.com/"+filepath.Base(folder)
	must(t, os.CopyFS(a.dir, os.DirFS(folder)))
	for _, file := range []string{"main.go", "client/main.go"} {
		a.edit(file, "github.com/retick/retick/examples/"+folder, module)
	}
	a.enter("go mod init " + module + " && go work init . '" + checkout + "'")
	return a
}

func (a *author) edit(file, from, to string) {
	path := filepath.Join(a.dir, file)
	code, err := os.ReadFile(path)
	must(a.t, err)
	if !strings.Contains(string(code), from) {
		a.t.Fatalf("%s has no %q", file, from)
	}
	must(a.t, os.WriteFile(path, []byte(strings.Replace(string(code), from, to, 1)), 0o644))
}

// pageAt returns "" if there is no answer.
func pageAt(link string) string {
	response, err := http.Get(link)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

var (
	buildTag   = regexp.MustCompile(`name="retick-build" content="\w+"`)
	replayLink = regexp.MustCompile(`http://\S+/w/\w+`)
)

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

func TestFiveDeploysLoseNoReplay(t *testing.T) {
	a := newAuthor(t, "testdata/crate")
	var paths, builds []string
	changes := [][2]string{
		{"", ""}, {"damage = 9", "damage = 10"}, {"Crate: 100", "Crate: 140"}, {"[4]int32", "[8]int32"},
		{"\tSpare              int32\n", ""}, {"TickRate: 60", "TickRate: 90"},
	}
	for _, change := range changes {
		a.edit("rules/rules.go", change[0], change[1])
		a.enter("go build -tags retick_release -o crate . && go build -o player ./client")
		t.Run("deploy", func(t *testing.T) {
			r := a.reader
			r.t = t
			home := r.startServer("./crate serve")
			link, err := url.Parse(replayLink.FindString(r.enter("./player " + home)))
			must(t, err)
			paths, builds = append(paths, link.Path), append(builds, buildTag.FindString(pageAt(home)))
		})
	}
	t.Log(a.enter("./crate builds list"))
	if out := a.enter("./crate replay verify --data crate-data crate-data/replays"); strings.Count(out, "verified under build") != len(changes)-1 {
		t.Errorf("verify printed:\n%s", out)
	}
	home := a.startServer("./crate serve")
	for i, path := range paths {
		if got := buildTag.FindString(pageAt(home + path)); got == "" || got != builds[i] {
			t.Errorf("link %d opens with %s, not %s", i, got, builds[i])
		}
	}
	waitFor(t, "the first build's preview", func() bool { return strings.Contains(pageAt(home+paths[0]), "Hits of 9") })
	t.Run("in Chromium", func(t *testing.T) {
		browser := startBrowser(t)
		for i, path := range paths {
			began, page := time.Now(), openTab(t, browser, home+path, "")
			page.until(`document.querySelector("#loading").hidden`)
			t.Logf("link %d opens in %v", i, time.Since(began))
			// A replay that fails a checksum says so in place of this.
			page.shows("#status-text", "The replay is over.")
		}
	})
}

func TestRerecordNamesTheFieldsThatChanged(t *testing.T) {
	a := newAuthor(t, "testdata/crate")
	a.enter("go build -o crate . && mkdir fixtures && ./crate soak -o fixtures/a.rtk")
	a.enter("git init -q && git add '*.go' go.mod fixtures && git -c user.name=test -c user.email=test@example.com commit -qm first")
	a.edit("rules/rules.go", "damage = 9", "damage = 10")
	out := a.enter("go build -o crate . && ./crate replay rerecord fixtures && ./crate replay rerecord fixtures")
	if !strings.Contains(out, "changed at tick 71\n  Harm: was 9, is 10\n") || !strings.HasSuffix(out, "unchanged\n") {
		t.Errorf("rerecord printed:\n%s", out)
	}
}

func TestDeploysWithStalePagesDoNotStart(t *testing.T) {
	a := newAuthor(t, "testdata/crate")
	a.enter("go build -tags retick_release -o crate . && ./crate pages public")
	a.edit("rules/rules.go", "damage = 9", "damage = 10")
	a.enter("go build -trimpath=false -tags retick_release -o crate .")
	for before, how := range map[string]string{"": "compiled from other source", "PATH= ": "in a trial match"} {
		if out := a.enter(before + "./crate serve --listen 0 --pages public; test $? = 1"); !strings.Contains(out, how) {
			t.Errorf("%qserve printed:\n%s", before, out)
		}
	}
	a.enter("./crate pages public")
	a.startServer("./crate serve --pages public --data with-source")
	a.startServer("env PATH= ./crate serve --pages public --data without")
}
