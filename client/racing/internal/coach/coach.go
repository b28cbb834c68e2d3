// Package coach teaches a driver each control when it is first needed, on the device in their hands, and each
// instrument when it first has something to say.
package coach

import (
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

const (
	learntKey = "learnt"
	// A tip stays for readingTime even if its moment has passed. One that is not acted on within patience is put off to
	// the next race, and one that only explains is then done with.
	readingTime, patience = 4 * time.Second, 8 * time.Second
	// breathingTime is the gap between two tips that can wait.
	breathingTime = 2 * time.Second
)

// Tip is a sentence in pieces. Every second piece is the name of a control.
type Tip []string

func (t Tip) String() string { return strings.Join(t, "") }

// Node returns the tip as a paragraph, or nothing if it is empty.
func (t Tip) Node(selector string) ui.Node {
	paragraph := ui.New(selector).With("role", "status")
	for i, piece := range t {
		paragraph.Children = append(paragraph.Children, ui.Text([...]string{"span", "kbd"}[i%2], piece))
	}
	return ui.If(len(t) > 0, paragraph)
}

// Coach remembers what the drivers at one device have learnt.
type Coach struct {
	// Store keeps that from one visit to the next.
	Store *storage.Store
	// NoPanel leaves out the instruments, for a phone whose race is on another screen.
	NoPanel bool

	learnt []string
	loaded bool
}

// Forget has everything taught again.
func (c *Coach) Forget() {
	c.learnt, c.loaded = nil, true
	c.Store.Remove(learntKey)
}

func (c *Coach) knows(key string) bool {
	if !c.loaded {
		c.learnt, c.loaded = storage.Load(c.Store, learntKey, []string(nil)), true
	}
	return slices.Contains(c.learnt, key)
}

// learn reads the store first, since another tab may have added to it.
func (c *Coach) learn(key string) {
	if c.loaded = false; !c.knows(key) {
		c.learnt = append(c.learnt, key)
		storage.Save(c.Store, learntKey, c.learnt)
	}
}

// Pupil is one driver in one race. The zero value has just arrived.
type Pupil struct {
	moment
	// topic is on show, and has been for shown. Without one, shown is how long there has been none.
	topic *topic
	shown time.Duration
	// passed holds those that are not to come up again in this race.
	passed []string
}

// moment is what a topic goes by.
type moment struct {
	feed.Feed
	in input.Input
	// before is the racer at the last look, and steered is set once they have.
	before  feed.Feed
	steered bool
}

// Advise takes a look at a driver, and returns what to tell them, if anything. elapsed is the time that they have raced
// since the last look. Ten looks a second are enough.
func (c *Coach) Advise(p *Pupil, elapsed time.Duration, racer feed.Feed, in input.Input, names controls.Names) Tip {
	if p.before = p.Feed; p.Racers == 0 {
		p.before = racer
	}
	p.Feed, p.in, p.steered = racer, in, p.steered || in.Steer != 0 && racer.Phase == feed.Racing
	if racer.Phase > feed.Racing || racer.Flags.Has(feed.Done|feed.BotDriving) {
		p.topic = nil
		return nil
	}
	p.shown += elapsed
	for i := range topics {
		// Someone who finds a control for themselves needs no telling.
		if t := &topics[i]; t.done != nil && t.done(&p.moment) && !c.knows(t.key(names)) {
			c.learn(t.key(names))
		}
	}
	c.retire(p, names)
	c.choose(p, names)
	if p.topic == nil {
		return nil
	}
	return p.topic.tip(names)
}

func (c *Coach) retire(p *Pupil, names controls.Names) {
	t := p.topic
	switch {
	case t == nil:
		return
	case t.warning:
		if t.due(&p.moment) || p.shown < t.stays {
			return
		}
	case c.knows(t.key(names)):
	case p.shown >= patience+t.stays && t.done == nil:
		c.learn(t.key(names))
	case p.shown >= patience+t.stays:
		p.passed = append(p.passed, t.name)
	case t.done == nil || t.due(&p.moment) || p.shown < readingTime:
		return
	}
	p.topic, p.shown = nil, 0
}

// choose goes through the topics in their order. Only an urgent one takes the place of a later one that is on show.
func (c *Coach) choose(p *Pupil, names controls.Names) {
	for i := range topics {
		t := &topics[i]
		if t == p.topic {
			return
		}
		free := t.urgent || t.warning || p.topic == nil && p.shown >= breathingTime
		wanted := t.warning || !c.knows(t.key(names)) && !slices.Contains(p.passed, t.name)
		if free && wanted && (!t.panel || !c.NoPanel) && t.due(&p.moment) && t.tip(names) != nil {
			p.topic, p.shown = t, 0
			return
		}
	}
}
