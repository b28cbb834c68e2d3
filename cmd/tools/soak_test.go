package tools

import (
	"bytes"
	"strings"
	"testing"

	"github.com/retick/retick/core"
)

func TestFailedSoakPrintsTheCommandThatRepeatsIt(t *testing.T) {
	type state struct{ Steps uint32 }
	var steps uint32 // outside the state, so no two machines agree
	leaky := core.Must(core.NewGame(core.Info{Name: "leaky"},
		func(*struct{}, core.Opening) state { return state{} },
		func(s *state, _ *struct{}, _ *core.Frame[uint8]) { steps++; s.Steps = steps },
		func(*state) bool { return false }))

	var stdout, stderr bytes.Buffer
	root := Command(Config{Rules: leaky.Rules})
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	root.SetArgs([]string{"soak", "--seed", "9", "--json", "--mode", "lockstep "})
	if status := Run(root); status != 1 || !strings.Contains(stdout.String(), `"converged": false`) {
		t.Errorf("the status is %d, and the report %s", status, &stdout)
	}
	if !strings.HasSuffix(stderr.String(), "repeat with: leaky soak --json=true '--mode=lockstep ' --seed=9\n") {
		t.Errorf("it said %q", &stderr)
	}
}
