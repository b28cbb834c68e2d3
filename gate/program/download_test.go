package program

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The examples stand for the module cache, where the go command would refuse an overlay.
func TestADownloadedGamesRulesNeedNoOverlay(t *testing.T) {
	const crate = "github.com/retick/retick/examples/testdata/crate"
	runner, err := Find(t.Context(), ".", crate)
	if err != nil {
		t.Fatal(err)
	}
	runner.moduleCache, _, _ = strings.Cut(runner.dir, string(filepath.Separator)+"testdata")
	scratch := t.TempDir()
	args, err := runner.KeptArgs(t.Context(), Kept{Dir: ".", WorkDir: scratch, Preview: crate + "/rules.Preview"})
	if err == nil {
		_, err = Go(t.Context(), ".", nil, append([]string{"build", "-o", os.DevNull}, args...)...)
	}
	if err != nil || strings.Contains(strings.Join(args, " "), "-overlay") {
		t.Errorf("go build %q: %v", args, err)
	}
}
