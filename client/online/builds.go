package online

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	// replayForNextPageKey is where a tab keeps a dropped file while it goes to the page of the build that made it. Kept
	// builds read it for ever, so neither its value nor the fields of replayForNextPage may change.
	replayForNextPageKey = "replay-for-next-page"
	ofOtherVersion       = "The replay is of another version of the game"
	// maxSearchRounds is how often a server that is still searching is asked again. It holds each question for a while.
	maxSearchRounds = 30
)

type replayForNextPage struct {
	Name string    `msgpack:"name"`
	File []byte    `msgpack:"file"`
	Tick core.Tick `msgpack:"tick"`
}

var errUnnamedBuild = errors.New("the file does not say which. The server can try it on the earlier ones, and does not store it")

var errNeedsUpdate = &transport.Refusal{
	Cause: message.Outdated, Message: "This copy of the game has other rules than the server, and needs an update.",
}

// builds is what a client knows of its own build and the others.
type builds struct {
	page Page
	// servedFor is the replay for which the server chose this page.
	servedFor string
	begun     bool
	// stayHere is set while a replay that no other build reruns is opened again, for its own fault to be told.
	stayHere bool
}

// openReplayFromLastPage reports whether another build's page has left a file for this one.
func (c *Client) openReplayFromLastPage() bool {
	tab := c.options.Platform.Tab()
	left := storage.Load(tab, replayForNextPageKey, replayForNextPage{})
	if left.File == nil {
		return false
	}
	tab.Remove(replayForNextPageKey)
	c.Watch(Recording{Name: left.Name, File: left.File}, left.Tick)
	return true
}

// mindBuilds is called at the end of each advance.
func (c *Client) mindBuilds() {
	if !c.begun {
		c.begun = true
		if !c.openReplayFromLastPage() && c.page.Watching && c.IsSolo() {
			c.Resume() // The author has saved a file, and wants to see the match go on.
		}
	}
	// The theatre checks ahead of what it shows.
	if s := c.screening; s != nil && !s.faulted {
		if fault := s.Fault(); fault != nil && !errors.Is(fault, replay.ErrCutShort) {
			s.faulted = true
			c.playElsewhere(s.Recording, s.openedAt)
		}
	}
	// A page of the server's own reloads into the room's build. Reloading would do nothing for any other copy.
	if p := c.problem; p != nil && !c.page.Served && p.speaksForItself && !errors.Is(p.Err, errNeedsUpdate) {
		if refusal, refused := errors.AsType[*transport.Refusal](p.Err); refused && refusal.Cause == message.Outdated {
			c.problem = &Problem{Heading: "The game needs an update", Err: errNeedsUpdate, speaksForItself: true}
		}
	}
}

// playElsewhere takes a recording that these rules do not rerun to a build that does. It reports false if it knows
// already that there is none.
func (c *Client) playElsewhere(r Recording, tick core.Tick) bool {
	parsed, err := replay.Parse(r.File)
	if err != nil || parsed.Spec.Game != c.rules.Name || c.stayHere {
		return false
	}
	switch named := parsed.Spec.Build; {
	case named != "" && named != c.page.Build && (r.ID == "" || r.ID != c.servedFor):
		c.askOfBuilds(named, nil, func(answer string) {
			if answer == "kept" {
				c.visitBuild(r, tick, named)
			} else {
				c.refuseReplay(errors.New(answer))
			}
		})
	case c.page.Build != "" && (r.ID != "" || named == ""):
		c.searchForBuild(r, tick, nil, maxSearchRounds)
	default:
		return false
	}
	return true
}

// searchForBuild asks the server which of its builds reruns a recording. A file is sent only if the player agrees.
func (c *Client) searchForBuild(r Recording, tick core.Tick, send []byte, rounds int) {
	c.askOfBuilds("?replay="+url.QueryEscape(r.ID), send, func(answer string) {
		switch build, found := strings.CutPrefix(answer, "build "); {
		case found && build != c.page.Build:
			c.visitBuild(r, tick, build)
		case answer == "send":
			c.problem = &Problem{
				Heading: "The replay may be of another version of the game", Err: errUnnamedBuild,
				Label: "Try them", Remedy: func() { c.searchForBuild(r, tick, r.File, maxSearchRounds) },
			}
		case answer == "searching" && rounds > 1:
			c.searchForBuild(r, tick, send, rounds-1)
		case !found && answer != "none" && answer != "searching":
			c.refuseReplay(errors.New(answer))
		case c.screening == nil || !bytes.Equal(c.screening.File, r.File):
			c.stayHere = true
			c.Watch(r, tick)
			c.stayHere = false
		}
	})
}

// askOfBuilds posts a file, if there is one. It is given up if the player goes elsewhere, or a match begins.
func (c *Client) askOfBuilds(question string, file []byte, answered func(answer string)) {
	address, platform := c.server+"/builds/"+question, c.options.Platform
	open, credential := c.screening, c.Credential()
	c.requests.fetch(func(ctx context.Context) ([]byte, error) {
		if file == nil {
			return platform.Get(ctx, address)
		}
		bearer, err := credential.Get(ctx)
		if err != nil {
			return nil, err
		}
		return platform.Post(ctx, address, bearer, file)
	}, func(answer []byte, err error) {
		switch {
		case c.screening != open || c.Playing():
		case err != nil:
			c.refuseReplay(err)
		default:
			answered(fmt.Sprintf("%.300s", bytes.TrimSpace(answer)))
		}
	})
}

func (c *Client) refuseReplay(why error) {
	c.CloseTheatre()
	c.problem = &Problem{Heading: ofOtherVersion, Err: why}
}

func (c *Client) visitBuild(r Recording, tick core.Tick, build string) {
	tab := c.options.Platform.Tab()
	path, advice, direct := Link{Replay: r.ID, Tick: tick}.Path(), "it plays at %s", c.page.Served
	if r.ID == "" {
		advice = "open %s and drop the file there"
	}
	link := c.server + path + "?build=" + url.QueryEscape(build)
	if strings.Contains(path, "?") {
		link = c.server + path + "&build=" + url.QueryEscape(build)
	}
	if r.ID == "" && direct {
		// The file stays on this device. One that is too large for the tab's storage would not outlast the page.
		storage.Save(tab, replayForNextPageKey, replayForNextPage{r.Name, r.File, tick})
		if direct = tab.Lasts(replayForNextPageKey); !direct {
			tab.Remove(replayForNextPageKey)
		}
	}
	if direct {
		c.CloseTheatre()
		c.visitPage(link)
		return
	}
	if c.refuseReplay(fmt.Errorf(advice, link)); c.page.Build != "" {
		c.problem.Label, c.problem.Remedy = "Open it", func() { c.visitPage(link) }
	}
}
