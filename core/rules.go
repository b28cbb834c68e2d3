package core

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core/internal/schema"
)

// Rules is a game without its types: all that the framework needs to run it. It is safe for concurrent use.
type Rules struct {
	Info

	revisions []revisionSchema // from revision 1
	open      func(*Spec, *InputLayout) (machine, error)
	newSetup  func() any
	guess     func(packed []byte)

	setupHasMap bool
}

type revisionSchema struct {
	state *schema.Schema
	input *InputLayout
}

func newRules(info Info, setup, state, input reflect.Type, options schema.Options) (*Rules, error) {
	info.Revision = cmp.Or(info.Revision, 1)
	info.TickRate = cmp.Or(info.TickRate, DefaultTickRate)
	info.MinSeats, info.MaxSeats = cmp.Or(info.MinSeats, 1), cmp.Or(info.MaxSeats, MaxSeats)
	if info.Name == "" {
		return nil, errors.New("a game needs a name")
	}
	if info.MinSeats < 1 || info.MinSeats > info.MaxSeats || info.MaxSeats > MaxSeats {
		return nil, fmt.Errorf("MinSeats is %d and MaxSeats %d, and they must be in order from 1 to %d", info.MinSeats, info.MaxSeats, MaxSeats)
	}
	if err := (&Spec{Game: info.Name, TickRate: info.TickRate, Seats: 1}).Check(); err != nil {
		return nil, err
	}
	setupTypes := map[reflect.Type]bool{}
	if err := checkSetupType(setup, "Setup", setupTypes); err != nil {
		return nil, err
	}
	rules := &Rules{Info: info}
	for typ := range setupTypes {
		rules.setupHasMap = rules.setupHasMap || typ.Kind() == reflect.Map
	}
	newest := int(info.Revision)
	for revision := 1; revision <= newest; revision++ {
		options.Revision, options.Newest = revision, newest
		stateSchema, err := schema.Derive(state, options)
		if err != nil {
			return nil, err
		}
		layout, err := newInputLayout(input, revision, newest)
		if err != nil {
			return nil, err
		}
		if revision > 1 {
			// Then one packed input serves every revision, cut to its size.
			if older := rules.newest().input.Fields; !slices.Equal(older, layout.Fields[:len(older)]) {
				return nil, fmt.Errorf("Input: the fields of revision %d must come after the older ones", revision)
			}
		}
		rules.revisions = append(rules.revisions, revisionSchema{stateSchema, layout})
	}
	return rules, nil
}

func (r *Rules) newest() *revisionSchema { return &r.revisions[len(r.revisions)-1] }

// InputLayout describes the packed input of a revision. It is nil for a revision that this build does not have.
func (r *Rules) InputLayout(revision Revision) *InputLayout {
	if revision < 1 || int(revision) > len(r.revisions) {
		return nil
	}
	return r.revisions[revision-1].input
}

// Fingerprint hashes the shapes of a revision's state and input, but not the names in them. Two builds whose
// fingerprints differ cannot play together. It is zero for a revision that this build does not have.
func (r *Rules) Fingerprint(revision Revision) uint64 {
	input := r.InputLayout(revision)
	if input == nil {
		return 0
	}
	return xxhash.Sum64String(r.revisions[revision-1].state.Shape() + input.schema.Shape() + string(input.PressMask) + fmt.Sprint(input.Deltas))
}

// NewSetup returns a pointer to a zero setup, for tools that read or write one as text.
func (r *Rules) NewSetup() any { return r.newSetup() }

// DecodeSetup returns a pointer to a match's setup, for tools that read or write one as text.
func (r *Rules) DecodeSetup(spec Spec) (any, error) {
	setup := r.newSetup()
	return setup, r.decodeSetup(spec, setup)
}

// NewSpec is [Game.Spec] for a setup from [Rules.NewSetup].
func (r *Rules) NewSpec(seed uint64, seats int, setup any, assets ...[]byte) (Spec, error) {
	encoded, err := r.encodeSetup(setup)
	if err != nil {
		return Spec{}, fmt.Errorf("encode the setup: %w", err)
	}
	spec := Spec{
		Game: r.Name, Revision: r.Revision, TickRate: r.TickRate,
		Seed: seed, Seats: seats, Setup: encoded, Assets: assets,
	}
	return spec, spec.Check()
}

// CanRun says why these rules cannot run a match of a game and revision, or returns nil.
func (r *Rules) CanRun(game string, revision Revision) error {
	switch {
	case game != r.Name:
		return fmt.Errorf("%w: %q, not %q", ErrOtherGame, game, r.Name)
	case revision > r.Revision:
		return fmt.Errorf("%w: it has revision %d of the rules, and this build has up to %d",
			ErrNeedsNewerVersion, revision, r.Revision)
	case revision == 0:
		return errors.New("it names no revision of the rules")
	}
	return nil
}

// Start checks a spec, which may come from anyone, and returns its match at tick 0.
func (r *Rules) Start(spec Spec) (match *Match, err error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	if err := r.CanRun(spec.Game, spec.Revision); err != nil {
		return nil, err
	}
	if spec.TickRate != r.TickRate {
		return nil, fmt.Errorf("it runs at %d ticks a second, and the game at %d", spec.TickRate, r.TickRate)
	}
	if spec.Seats < r.MinSeats || spec.Seats > r.MaxSeats {
		return nil, fmt.Errorf("the number of seats is %d, and the game takes from %d to %d", spec.Seats, r.MinSeats, r.MaxSeats)
	}
	defer catchPanic(0, &err)
	schemas := r.revisions[spec.Revision-1]
	opened, err := r.open(&spec, schemas.input)
	if err != nil {
		return nil, err
	}
	// A copy owns its memory, so the first step behaves as it will after a rewind, whatever start aliased.
	first := &Match{rules: r, spec: &spec, revisionSchema: schemas, machine: opened.blank(), over: opened.over()}
	if first.value, err = schemas.state.First(first.machine.memory(), opened.memory(), opened.data()); err != nil {
		return nil, err
	}
	return first, nil
}
