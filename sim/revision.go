package sim

import "github.com/retick/retick/core"

// Revision is the newest revision of the rules. Every older one still runs as it did. What differs is settled as a
// match loads:
//
//   - figures, and switches for changed logic, are in the tables that [tuningFor] picks;
//   - a new mechanic is a pick whose zero value is the race without it, and [Setup.FirstRevision] keeps it from older matches;
//   - a new field of the state is tagged with its revision, and so is left out of older snapshots.
const Revision core.Revision = 2

// tuning is every figure of one revision.
type tuning struct {
	race  raceTuning
	karts kartTuning
	cars  carTuning
}

// tuningFor starts from the first revision's tables, which never change, and applies each later one's differences.
func tuningFor(revision core.Revision) *tuning {
	t := &tuning{firstRaceTuning(), firstKartTuning(), firstCarTuning()}
	for _, revise := range []func(*tuning){secondRevision}[:revision-1] {
		revise(t)
	}
	return t
}
