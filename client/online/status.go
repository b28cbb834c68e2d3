package online

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
)

// Status is what to tell the player. It is zero while a match is going well.
type Status struct {
	// Text is a plain sentence or two.
	Text string
	// Link invites others to the room.
	Link string
	// Start, if set, labels a button that calls [Client.Start].
	Start string
	// Replay is a link to the match that has just ended.
	Replay string
	// Ended means that there is no room to go on in, or that a replay has stopped.
	Ended bool
	// Unheard means that the match goes on without this device's controls, which come too late or not at all.
	Unheard bool
}

// Status returns what to tell the player.
func (c *Client) Status() Status { return c.status }

// Start does what Status.Start offers, if anything.
func (c *Client) Start() {
	switch {
	case c.status.Start == "":
	case c.isAsking():
		c.Dismiss(true)
	case c.screening != nil:
		if c.status.Ended {
			c.screening.Seek(0)
		}
		c.screening.Play(false)
	case c.search != nil:
		c.search.Begin()
	case c.visit == nil:
	case c.Playing():
		c.Resume()
	case c.status.Start == anotherMatch:
		wish, _ := c.QuickWish()
		c.QuickMatch(wish)
	case c.visit.room.Leads():
		c.visit.lobby.Start()
	default:
		c.visit.lobby.SetReady(true)
	}
}

func (c *Client) report() {
	v := c.visit
	// The status between matches is the only one that allocates, and it follows from the room's view alone.
	between := v != nil && c.screening == nil && c.problem == nil && v.room.View().Phase.BetweenMatches()
	if between && v.reported == v.room.Changes()+1 {
		return
	}
	if v != nil {
		if v.reported = 0; between {
			v.reported = v.room.Changes() + 1
		}
	}
	if status := c.withDirect(c.newStatus()); status != c.status {
		c.status = status
		c.options.Show(status)
	}
}

func (c *Client) newStatus() Status {
	switch p := c.problem; {
	case p != nil && p.speaksForItself:
		return Status{Text: p.Err.Error(), Ended: c.visit == nil || c.visit.room.Err() != nil}
	case p != nil && c.visit == nil:
		return Status{Text: p.Heading + ": " + p.Err.Error(), Ended: true}
	case c.screening != nil:
		return replayStatus(c.screening)
	case c.visit != nil:
		return c.roomStatus()
	case c.search != nil:
		return c.searchStatus()
	case c.Fetching():
		return Status{Text: "Loading the replay…"}
	default:
		return Status{}
	}
}

func replayStatus(s *Screening) Status {
	switch fault := s.Fault(); {
	case fault != nil && !errors.Is(fault, replay.ErrCutShort):
		return Status{Text: cannotPlay + ": " + fault.Error(), Ended: true}
	case s.Match.Tick() < s.Length() && s.Paused:
		return Status{Text: "The replay is paused.", Start: "Play"}
	case s.Match.Tick() < s.Length():
		return Status{}
	case fault != nil:
		return Status{Text: "The replay is cut short here.", Start: "Watch again", Ended: true}
	default:
		return Status{Text: "The replay is over.", Start: "Watch again", Ended: true}
	}
}

func (c *Client) roomStatus() Status {
	room := c.visit.room
	view, session := room.View(), room.Session()
	share, loading := room.Loading()
	switch {
	case room.Err() != nil:
		return Status{Text: room.Err().Error(), Ended: true}
	case room.Status() == roomlink.Closed:
		return Status{Text: "You have left the room.", Ended: true}
	case room.Status() == roomlink.Connecting:
		return Status{Text: "Connecting…"}
	case room.Status() == roomlink.Reconnecting:
		return Status{Text: strings.TrimSpace("The connection was lost. Reconnecting… " + view.Notice)}
	case view.Phase.BetweenMatches():
		return c.statusBetweenMatches()
	case loading:
		return Status{Text: fmt.Sprintf("Joining the match… %.0f%%", 100*share)}
	case view.Pause != nil:
		return pauseStatus(room)
	case room.Paused():
		return Status{Text: "Paused.", Start: "Resume"}
	case session == nil || !session.Started():
		return Status{Text: "Starting…"}
	case c.visit.unheard > unheardPatience:
		return Status{Text: "Your controls are not reaching the match. This device or its connection is too slow.", Unheard: true}
	}
	return Status{}
}

func pauseStatus(room *play.Client) Status {
	view, seconds := room.View(), math.Ceil(room.PauseLeft().Seconds())
	if view.Pause.Resuming {
		return Status{Text: fmt.Sprintf("The match goes on in %.0f…", seconds)}
	}
	status := Status{Text: "The match is paused."}
	if players := view.AppendPlayersOn(nil, view.Pause.By); len(players) > 0 {
		status.Text = players[0].Name + " has paused the match."
	}
	if room.MayResume() {
		status.Start = "Resume"
	}
	return status
}

func (c *Client) statusBetweenMatches() Status {
	v := c.visit
	view := v.room.View()
	status := Status{Text: "Ready when you are.", Start: "Start now"}
	if !v.solo {
		status.Text = fmt.Sprintf("Room %s has %d of %d players.", view.Code, len(view.Players), view.MaxPlayers)
		status.Link = c.PublicLink(Link{Code: view.Code}.Path())
	}
	if result := view.Result(); result != nil {
		status.Text, status.Start = cmp.Or(result.Cut, "The match is over."), "Play again"
		if result.Replay != "" && !v.solo {
			status.Replay = c.PublicLink(Link{Replay: result.Replay}.Path())
		}
		if result.Saved != "" {
			status.Link = c.PublicLink(Link{Code: result.Saved}.Path())
		}
	}
	if view.Booked || view.Resuming {
		status.Text, status.Start = strings.TrimSpace(status.Text+" "+lobby.Expecting(view)), ""
		if v.room.Leads() {
			status.Start = "Go on without them"
		}
	} else if !v.room.Leads() {
		status.Text, status.Start = status.Text+" Waiting for the room's leader to start.", ""
		if own := v.lobby.Own(); v.lobby.Menu().Ready && len(own) > 0 && !own[0].Ready {
			status.Start = "Ready"
		}
	}
	if _, again := c.QuickWish(); again && view.Result() != nil && !c.InSeries() {
		status.Start = anotherMatch
	}
	if view.Notice != "" {
		status.Text += " " + view.Notice
	}
	return status
}
