package online

import (
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	// handedKey holds a file while its tab goes to the page of the build that made it. Kept builds read it for ever, so
	// neither it nor handedFile may change.
	handedKey      = "handed-replay"
	ofOtherVersion = "The replay is of another version of the game"
)

type handedFile struct {
	Name string    `msgpack:"name"`
	File []byte    `msgpack:"file"`
	Tick core.Tick `msgpack:"tick"`
}

var errNeedsUpdate = &transport.Refusal{
	Cause: message.Outdated, Message: "This copy of the game has other rules than the server, and needs an update.",
}

// builds is what a client knows of its own build and the others.
type builds struct {
	page Page
	// servedFor is the replay for which the server chose this page.
	servedFor string
	begun     bool
}

// openHanded reports whether another build's page has left a file for this one.
func (c *Client) openHanded() bool {
	tab := c.options.Platform.Tab()
	handed := storage.Load(tab, handedKey, handedFile{})
	if handed.File == nil {
		return false
	}
	tab.Remove(handedKey)
	c.Watch(Recording{Name: handed.Name, File: handed.File}, handed.Tick)
	return true
}

// mindBuilds is called at the end of each advance.
func (c *Client) mindBuilds() {
	if !c.begun {
		c.begun = true
		if !c.openHanded() && c.page.Watching && c.IsSolo() {
			c.Resume() // The author has saved a file, and wants to see the match go on.
		}
	}
	// The theatre checks ahead of what it shows.
	if s := c.screening; s != nil && !s.faulted {
		if fault := s.Fault(); fault != nil && !errors.Is(fault, replay.ErrCutShort) {
			if s.faulted = true; c.playElsewhere(s.Recording, s.openedAt) {
				c.CloseTheatre()
			}
		}
	}
	// A page of the server's own reloads into the room's build. Reloading would do nothing for any other copy.
	if p := c.problem; p != nil && !c.page.Served && p.speaksForItself && !errors.Is(p.Err, errNeedsUpdate) {
		if refusal, refused := errors.AsType[*transport.Refusal](p.Err); refused && refusal.Cause == message.Outdated {
			c.problem = &Problem{Heading: "The game needs an update", Err: errNeedsUpdate, speaksForItself: true}
		}
	}
}

// playElsewhere takes a recording that these rules do not rerun to the build that made it. It reports false if no other
// build could do better.
func (c *Client) playElsewhere(r Recording, tick core.Tick) bool {
	parsed, err := replay.Parse(r.File)
	if err != nil || parsed.Spec.Game != c.rules.Name {
		return false
	}
	build, platform := parsed.Spec.Build, c.options.Platform
	if build == "" || build == c.page.Build || r.ID != "" && r.ID == c.servedFor {
		return false
	}
	address, ticket := c.server+"/builds/"+build, new(int)
	c.requests.fetching = ticket
	c.requests.run(func() ([]byte, error) { return platform.Get(address) }, func(answer []byte, err error) {
		if c.requests.fetching != ticket {
			return
		}
		c.requests.fetching = nil
		if text := strings.TrimSpace(string(answer)); err == nil && text != "kept" {
			err = fmt.Errorf("%.300s", text)
		}
		if err != nil {
			c.problem = &Problem{Heading: ofOtherVersion, Err: err}
		} else {
			c.visitBuild(r, tick, build)
		}
	})
	return true
}

func (c *Client) visitBuild(r Recording, tick core.Tick, build string) {
	platform, tab := c.options.Platform, c.options.Platform.Tab()
	link, advice := c.server+Link{Replay: r.ID, Tick: tick}.Path(), "it plays at %s"
	direct := c.page.Served
	if r.ID == "" {
		link, advice = c.server+"/?build="+build, "open %s and drop the file there"
	}
	if r.ID == "" && direct {
		// The file stays on this device. One that is too large for the tab's storage would not outlast the page.
		storage.Save(tab, handedKey, handedFile{r.Name, r.File, tick})
		if direct = (&storage.Store{Backend: tab.Backend}).Bytes(handedKey) != nil; !direct {
			tab.Remove(handedKey)
		}
	}
	if direct {
		platform.Visit(link)
		return
	}
	c.problem = &Problem{Heading: ofOtherVersion, Err: fmt.Errorf(advice, link)}
	if c.page.Build != "" {
		c.problem.Label, c.problem.Remedy = "Open it", func() { platform.Visit(link) }
	}
}
