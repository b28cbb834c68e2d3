package soak

import (
	"testing"

	"github.com/retick/retick/core"
)

func TestTheLedgerSeesMovementThatIsLostOrInvented(t *testing.T) {
	for name, c := range map[string]struct {
		sealed            []byte
		away              bool
		accepted, drained bool
	}{
		"kept": {[]byte{2, 0, 3}, false, true, true}, "lost": {[]byte{4}, false, true, false},
		"dropped while away": {[]byte{4}, true, true, true}, "invented": {[]byte{5, 1}, true, false, true},
	} {
		ledger := newMovementLedger(&core.InputLayout{Size: 1, Deltas: []core.DeltaField{{Size: 1}}}, 1)
		ledger.give(0, core.PackedInput{5}, true)
		if withheld := ledger.give(0, core.PackedInput{9}, false); withheld[0] != 0 {
			t.Errorf("%s: %d was given, and not counted", name, withheld[0])
		}
		accepted := !c.away || ledger.sealed(&core.PackedFrame{Inputs: []byte{0}}) == nil
		for _, amount := range c.sealed {
			accepted = accepted && ledger.sealed(&core.PackedFrame{Marks: core.Marks{Present: 1}, Inputs: []byte{amount}}) == nil
		}
		if accepted != c.accepted || (ledger.outstanding() == nil) != c.drained {
			t.Errorf("%s: accepted %t, and %v", name, accepted, ledger.outstanding())
		}
	}
}
