package server_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/testdata/standin"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/transport/internal/tally"
)

func TestARestartCompressesOnlyTheFilesThatHaveChanged(t *testing.T) {
	r := newRig(t, nil)
	rules, name := standin.Answering(work.Outcome{}), strings.Repeat("a long name, ", 100)
	build := r.deployKeeping(name, tally.Game.Rules, rules)
	r.stop()
	// The server never compresses so lightly.
	lightly := func(text string) []byte {
		var out bytes.Buffer
		w := brotli.NewWriterLevel(&out, 0)
		_, _ = w.Write([]byte(text))
		must(t, w.Close())
		return out.Bytes()
	}
	script := lightly("script of " + name)
	archive, err := builds.Pack(map[string][]byte{"game.js": script, "game.css": lightly("older")})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(r.dir, "builds", build+".zip"), archive, 0o600))

	r.start()
	if got := r.get("/game.js", "Accept-Encoding", "br").body; got != string(script) {
		t.Errorf("the script was compressed again, to %q", got)
	}
	r.get("/game.css", "Accept-Encoding", "br").want(t, http.StatusOK, "url(/game.js)")
}
