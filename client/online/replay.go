package online

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
)

// Recording is a replay that is on the server, in this program, or both.
type Recording struct {
	ID   string
	File []byte
	// Name is that of a file which the player opened.
	Name string
}

// Exists reports whether there is a replay at all.
func (r Recording) Exists() bool { return r.ID != "" || r.File != nil }

// Screening is a recording that is open in the theatre.
type Screening struct {
	*theatre.Theatre
	Recording
	openedAt core.Tick
	// faulted is set once its fault has been seen.
	faulted bool
}

// FileName returns the name to save a recording under, and to call it by.
func (c *Client) FileName(r Recording) string {
	return cmp.Or(r.Name, strings.TrimSuffix(c.rules.Name+"-"+r.ID, "-")+".rtk")
}

// Watch opens the theatre once the recording's file is here: paused at a tick, or playing if that is zero. The client
// stays in its room, whose next match closes the theatre.
func (c *Client) Watch(r Recording, tick core.Tick) {
	c.Fetch(r, func(r Recording) {
		opened, err := theatre.Open(c.rules, r.File, c.options.Highlights)
		switch {
		case err != nil && c.playElsewhere(r, tick):
		case errors.Is(err, core.ErrNeedsNewerVersion) && r.ID != "":
			c.problem = &Problem{Heading: "The game has been updated", Err: err, Label: "Reload", Remedy: func() { c.reloadAt(Link{Replay: r.ID, Tick: tick}) }}
		case err != nil:
			c.problem = &Problem{Heading: cannotPlay, Err: fmt.Errorf("%s: %w", c.FileName(r), err)}
		case !c.Playing():
			opened.Seek(tick)
			opened.Paused = tick > 0
			c.screening = &Screening{Theatre: opened, Recording: r, openedAt: tick}
			c.showAddress()
		}
	})
}

const cannotPlay = "The replay cannot be played"

// Theatre returns the replay that is open, or nil.
func (c *Client) Theatre() *Screening { return c.screening }

// CloseTheatre goes back to the room, if there is one.
func (c *Client) CloseTheatre() {
	if c.screening != nil {
		c.closeTheatre()
		c.showAddress()
	}
}

func (c *Client) closeTheatre() {
	if c.screening = nil; c.visit != nil {
		c.visit.shot.Jumped = true
	}
}

// Fetch calls use with a recording that has its file: at once, or from a later update. A failure becomes the client's
// Problem. Another Fetch, or going to another room, gives it up.
func (c *Client) Fetch(r Recording, use func(Recording)) {
	if c.requests.abandonFetch(); r.ID == "" || r.File != nil {
		use(r)
		return
	}
	address, platform := c.server+"/replays/"+url.PathEscape(r.ID)+".rtk", c.options.Platform
	c.requests.fetch(func(ctx context.Context) ([]byte, error) { return platform.Get(ctx, address) }, func(file []byte, err error) {
		if err != nil {
			c.problem = &Problem{Heading: "The replay cannot be fetched", Err: err, Label: "Try again", Remedy: func() { c.Fetch(r, use) }}
			return
		}
		r.File = file
		use(r)
	})
}

// Fetching reports whether a Fetch is under way.
func (c *Client) Fetching() bool { return c.requests.fetching != nil }

// Upload sends a file to the server, which verifies it and lets anyone with its link watch it. A later update calls done
// with its id, or with "" once it is cancelled or the failure is the client's Problem.
func (c *Client) Upload(file []byte, done func(id string)) {
	address, platform, credential := c.server+"/replays", c.options.Platform, c.Credential()
	post := func(ctx context.Context) ([]byte, error) {
		bearer, err := credential.Get(ctx)
		if err != nil {
			return nil, err
		}
		return platform.Post(ctx, address, bearer, file)
	}
	var upload *request
	upload = c.requests.run(post, func(answer []byte, err error) {
		id := strings.TrimSpace(string(answer))
		c.requests.uploads = slices.DeleteFunc(c.requests.uploads, func(r *request) bool { return r == upload })
		if err == nil && c.visit != nil {
			c.visit.noteUpload(file, id)
		}
		if err != nil {
			id, c.problem = "", &Problem{Heading: "The server did not take the replay", Err: err, Label: "Try again", Remedy: func() { c.Upload(file, done) }}
		} else if s := c.screening; s != nil && bytes.Equal(s.File, file) {
			s.ID = id
			c.showAddress()
		}
		done(id)
	})
	upload.cancelled = func() { done("") }
	c.requests.uploads = append(c.requests.uploads, upload)
}

// AskToUpload is Upload once the player has agreed, in a Problem, that the file may be public.
func (c *Client) AskToUpload(file []byte, done func(id string)) {
	c.problem = &Problem{
		Heading: "This replay is only in your browser", Err: errors.New("A link needs it on the server, where anyone with the link can watch it."),
		Label: "Upload", Remedy: func() { c.Upload(file, done) },
	}
}

// Uploading reports whether an Upload is under way.
func (c *Client) Uploading() bool { return len(c.requests.uploads) > 0 }

// CancelTransfers gives up the Fetch and the Uploads that are under way.
func (c *Client) CancelTransfers() {
	c.requests.abandonFetch()
	uploads := c.requests.uploads
	c.requests.uploads = nil
	for _, upload := range uploads {
		upload.abandon()
		upload.cancelled()
	}
}
