package trials

import (
	"fmt"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
)

// best is the player's fastest run of a trial, published or not. It is their ghost there.
type best struct {
	// Trial tells one day's challenge from another's, since they share a key.
	Trial string `msgpack:"trial"`
	Ticks int    `msgpack:"ticks"`
	File  []byte `msgpack:"file"`
}

// bests are in the browser's storage.
type bests struct {
	store *storage.Store
	// known spares the page from decoding them ten times a second.
	known map[string]best
}

func keyOf(trial lobby.Trial) string {
	name := trial.Name
	if !trial.Day.IsZero() {
		name = "daily"
	}
	return fmt.Sprintf("trial %d %s", sim.Revision, name)
}

func (b *bests) of(trial lobby.Trial) best {
	found, known := b.known[trial.Name]
	if !known {
		if found = storage.Load(b.store, keyOf(trial), best{}); found.Trial != trial.Name {
			found = best{}
		}
		if b.known == nil {
			b.known = map[string]best{}
		}
		b.known[trial.Name] = found
	}
	return found
}

func (b *bests) add(trial lobby.Trial, run best) {
	// Another tab may have done better since.
	kept := storage.Load(b.store, keyOf(trial), best{})
	// The names of challenges sort by day, and an old day's run must not take the place of today's.
	if run.Trial = trial.Name; kept.Trial < run.Trial || kept.Trial == run.Trial && run.Ticks < kept.Ticks {
		storage.Save(b.store, keyOf(trial), run)
	}
	clear(b.known)
}

// last reports whether the browser keeps anything from one visit to the next.
func (b *bests) last() bool {
	const probe = "trial probe"
	b.store.SetBytes(probe, []byte{1})
	defer b.store.Remove(probe)
	return b.store.Lasts(probe)
}
