package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/testdata/standin"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/preview"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/server"
)

// deploy restarts the rig with other rules and pages, and returns their build. Its kept rules pass every replay.
func (r *rig) deploy(name string, rules *core.Rules) (build string) {
	return r.deployKeeping(name, rules, standin.Answering(work.Outcome{Title: "Preview by " + name}))
}

func (r *rig) deployKeeping(name string, rules *core.Rules, kept []byte) (build string) {
	r.stop()
	r.adjust = func(config *server.Config) {
		config.Rules, config.Pages = rules, fstest.MapFS{
			"index.html":     {Data: []byte(`<head><script src="/game.js"></script></head><a href="/">` + name)},
			"game.js":        {Data: []byte("script of " + name)},
			"game.css":       {Data: []byte("a { b: url(/game.js) }")},
			builds.RulesFile: {Data: kept},
		}
		config.Preview = func(*replay.Replay) (preview.Preview, error) { return preview.Preview{Title: "Preview by today"}, nil }
	}
	r.start()
	return regexp.MustCompile(`retick-build" content="(\w+)"`).FindStringSubmatch(r.get("/").body)[1]
}

func recordedBy(t *testing.T, rules *core.Rules, build string, seed uint64) []byte {
	spec, err := rules.NewSpec(seed, 1, &tally.Setup{})
	must(t, err)
	spec.Build = build
	match, err := rules.Start(spec)
	must(t, err)
	file, err := replay.Record(match, func(*core.PackedFrame) error { return nil })
	must(t, err)
	return file
}

func TestOldReplaysGoToTheirKeptBuilds(t *testing.T) {
	r := newRig(t, nil)
	upload := func(file []byte) answer { return r.ask(http.MethodPost, "/replays", file) }
	first := r.deploy("first", tally.Game.Rules)
	link := "/w/" + upload(recordedBy(t, tally.Game.Rules, first, 1)).want(t, http.StatusCreated).body
	unnamed := "/w/" + upload(recordedBy(t, tally.Game.Rules, "", 1)).want(t, http.StatusCreated).body

	second := r.deploy("second", tally.Game.Rules)
	newParty(t).until("today's page, which reruns it", func() bool { return strings.HasSuffix(r.get(link).body, "second") })

	r.deploy("third", tally.Changed.Rules)
	r.get("/builds/?replay="+unnamed[len("/w/"):]).want(t, http.StatusOK, "build "+first)
	for _, path := range []string{link, unnamed, "/?build=" + first} {
		r.get(path).want(t, http.StatusOK, `src="/builds/`+first+`/game.js"`, `content="`+first+`"`, `<a href="/">first`)
	}
	newParty(t).until("the kept rules' preview", func() bool { return strings.Contains(r.get(link).body, "Preview by first") })
	r.get("/builds/"+first+"/game.js").want(t, http.StatusOK, "script of first")
	r.get("/builds/"+first+"/game.css").want(t, http.StatusOK, "url(/builds/"+first+"/game.js)")
	// A cache in between would give one page's answer to another.
	r.get("/game.js", "Referer", r.url+link).want(t, http.StatusOK, "script of third")
	r.get("/builds/"+first).want(t, http.StatusOK, "kept")
	later := "/w/" + upload(recordedBy(t, tally.Game.Rules, second, 2)).want(t, http.StatusCreated).body
	r.get("/builds/").want(t, http.StatusOK, "send")
	dropped := recordedBy(t, tally.Game.Rules, "", 4)
	r.ask(http.MethodPost, "/builds/", dropped).want(t, http.StatusOK, "build "+first)
	r.ask(http.MethodPost, "/builds/", []byte("no replay")).want(t, http.StatusOK, "none")
	r.ask(http.MethodPost, "/builds/", dropped, "Origin", "https://stranger.example").want(t, http.StatusForbidden)
	if stored, _ := filepath.Glob(filepath.Join(r.dir, "replays", "*")); len(stored) != 3 {
		t.Errorf("after a search for a file, the store has %v", stored)
	}
	r.get("/w/"+upload(dropped).want(t, http.StatusCreated).body).want(t, http.StatusOK, `<a href="/">first`)
	upload(recordedBy(t, tally.Game.Rules, "abc", 3)).want(t, http.StatusUnprocessableEntity, "build abc of the game, which this server never had")

	must(t, os.WriteFile(filepath.Join(r.dir, "builds", second+".zip"), []byte("torn"), 0o600))
	r.get(later).want(t, http.StatusInternalServerError, "is damaged")
	r.wantLogged("a kept build is damaged")
	r.get(link).want(t, http.StatusOK, "first")

	must(t, builds.NewLibrary(store.BuildsIn(r.dir)).Withdraw(t.Context(), first))
	r.get(link).want(t, http.StatusNotFound, "has withdrawn")
	r.get("/builds/"+first).want(t, http.StatusOK, "has withdrawn")
	r.get("/builds/"+first+"/game.js").want(t, http.StatusNotFound)
}

func TestAQRCodeLeadsOnlyToASiteThatMayConnect(t *testing.T) {
	r := newRig(t, func(config *server.Config) { config.Origins = []string{"https://host.example"} })
	r.get("/qr?link=https://host.example/html/1/pad.html%3Froom=BCDF").want(t, http.StatusOK, "<svg")
	r.get("/qr?link=https://host.example.org/").want(t, http.StatusForbidden)
	r.get("/qr").want(t, http.StatusForbidden)
}

func TestAReplayThatItsOwnBuildFailsIsTriedOnTheOthers(t *testing.T) {
	r := newRig(t, nil)
	stale := r.deployKeeping("stale", tally.Game.Rules, standin.Answering(work.Outcome{Problem: "another checksum"}))
	id := r.ask(http.MethodPost, "/replays", recordedBy(t, tally.Game.Rules, stale, 1)).want(t, http.StatusCreated).body
	r.get("/builds/?replay="+id).want(t, http.StatusOK, "none")
	renewed := r.deploy("renewed", tally.Game.Rules)
	r.deployKeeping("today", tally.Changed.Rules, standin.Answering(work.Outcome{Problem: "other rules"}))
	r.get("/builds/?replay="+id).want(t, http.StatusOK, "build "+renewed)
	r.get("/w/"+id).want(t, http.StatusOK, `<a href="/">renewed`)
	uploaded := r.upload(recordedBy(t, tally.Game.Rules, stale, 2)).want(t, http.StatusCreated).body
	r.get("/w/"+uploaded).want(t, http.StatusOK, `<a href="/">renewed`)
	must(t, builds.NewLibrary(store.BuildsIn(r.dir)).Withdraw(t.Context(), renewed))
	r.upload(recordedBy(t, tally.Game.Rules, stale, 3)).want(t, http.StatusUnprocessableEntity, "another checksum")
}

// A board's code runs today's rules in the server's own process, which is safe only once a worker has survived them.
func TestNoKeptBuildVouchesForARunOnABoard(t *testing.T) {
	r := newRig(t, nil)
	first := r.deploy("first", tally.Game.Rules)
	r.deploy("second", tally.Changed.Rules)
	r.stop()
	deployed := r.adjust
	r.adjust = func(config *server.Config) {
		withBoards(config)
		deployed(config)
	}
	r.start()
	run, err := replay.WithBuild(runOf(t, 1, 2), first)
	must(t, err)
	r.askBoard("push", post.Request{Key: adasKey, Replay: run}, "The game has been updated since this run")
	r.upload(run).want(t, http.StatusCreated)
}

func TestAChangeOfThePagesAloneReachesPlayersAndOldLinks(t *testing.T) {
	r, kept := newRig(t, nil), standin.Answering(work.Outcome{})
	build := r.deployKeeping("plain", tally.Game.Rules, kept)
	paths, tags := []string{"/game.js", "/builds/" + build + "/game.js"}, map[string]string{}
	for _, path := range paths {
		tags[path] = r.get(path).header.Get("ETag")
	}
	if again := r.deployKeeping("painted", tally.Game.Rules, kept); again != build {
		t.Errorf("the same rules are builds %s and %s", build, again)
	}
	for _, path := range paths {
		if got := r.get(path, "If-None-Match", tags[path]).want(t, http.StatusOK, "script of painted"); got.header.Get("Cache-Control") != "no-cache" {
			t.Errorf("%s may be kept without asking: %v", path, got.header)
		}
	}
	r.deploy("later", tally.Changed.Rules)
	r.get(paths[1]).want(t, http.StatusOK, "script of painted")
}

func TestALinkThatNamesNoBuildWaitsForNoSearch(t *testing.T) {
	r := newRig(t, nil)
	id := r.ask(http.MethodPost, "/replays", recordedBy(t, tally.Game.Rules, "", 1)).want(t, http.StatusCreated).body
	r.deployKeeping("endless", tally.Game.Rules, standin.Endless())
	r.deploy("today", tally.Changed.Rules)
	r.stop()
	withPreview := r.adjust
	r.adjust = func(config *server.Config) {
		withPreview(config)
		config.Preview = nil
	}
	r.start()
	r.get("/w/"+id).want(t, http.StatusOK, `<a href="/">today`)
}

func TestOneAddressCannotKeepTheServerUnpacking(t *testing.T) {
	r := newRig(t, nil)
	var kept []string
	for i := range builds.OpenAtOnce + 2 {
		kept = append(kept, r.deploy(fmt.Sprint("build ", i), tally.Game.Rules))
	}
	for range 100 {
		r.get("/builds/"+kept[0]+"/game.js").want(t, http.StatusOK)
	}
	for i := 1; r.get("/builds/"+kept[i%(len(kept)-1)]+"/game.js").status == http.StatusOK; i++ {
		if i == 100 {
			t.Fatal("a hundred builds were unpacked for one address")
		}
	}
	r.get("/game.js").want(t, http.StatusOK)
}

func TestABuildIsNotKeptPastTheStoresLimit(t *testing.T) {
	r := newRig(t, nil)
	first := r.deploy("first", tally.Game.Rules)
	second := r.deploy("second", tally.Game.Rules)
	r.stop()
	must(t, builds.NewLibrary(store.BuildsIn(r.dir)).Withdraw(t.Context(), second))
	unlimited := r.adjust
	r.adjust = func(config *server.Config) {
		unlimited(config)
		config.Limits.StoreBytes = 4100
	}
	r.start()
	r.wantLogged("the store has no room for this build")
	if kept, err := builds.NewLibrary(store.BuildsIn(r.dir)).List(t.Context()); err != nil || len(kept) != 1 || kept[0].ID != first {
		t.Errorf("kept: %+v, %v", kept, err)
	}
}
