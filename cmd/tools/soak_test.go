//go:build !retick_release

package tools

import (
	"bytes"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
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

func TestSoakDefaultsFollowTheGame(t *testing.T) {
	config := Config{Rules: testgame.New(core.Info{Name: "trio", MinSeats: 3}).Rules}
	config.Serve.Netcode.Mode = rollback.Lockstep
	flags := soakCommand(config).Flags()
	if players, mode := flags.Lookup("players").DefValue, flags.Lookup("mode").DefValue; players != "3" || mode != "lockstep" {
		t.Errorf("the defaults are %s players in %s", players, mode)
	}
}
