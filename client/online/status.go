package online

import (
	"cmp"
	"fmt"

	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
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
}

func failure(err error) Status { return Status{Text: err.Error(), Ended: true} }

func roomStatus(client *play.Client, at link) Status {
	view, session := client.View(), client.Session()
	switch {
	case client.Err() != nil:
		return failure(client.Err())
	case client.Status() == roomlink.Closed:
		return Status{Text: "You have left the room.", Ended: true}
	case client.Status() == roomlink.Connecting:
		return Status{Text: "Connecting…"}
	case client.Status() == roomlink.Reconnecting:
		return Status{Text: "The connection was lost. Reconnecting…"}
	case view.Phase.BetweenMatches():
		return statusBetweenMatches(client, publicServer(at.server))
	case session == nil || !session.Started():
		return Status{Text: "Starting…"}
	}
	return Status{}
}

func statusBetweenMatches(client *play.Client, server string) Status {
	view := client.View()
	status := Status{
		Text: fmt.Sprintf("Room %s has %d of %d players.", view.Code, len(view.Players), view.MaxPlayers),
		Link: server + "/r/" + view.Code, Start: "Start now",
	}
	if view.Phase == message.PhaseResults {
		result := view.Result()
		status.Text, status.Start = cmp.Or(result.Cut, "The match is over."), "Play again"
		if result.Replay != "" {
			status.Replay = server + "/w/" + result.Replay
		}
	}
	if !client.Leads() {
		status.Text, status.Start = status.Text+" Waiting for the room's leader to start.", ""
	}
	if view.Notice != "" {
		status.Text += " " + view.Notice
	}
	return status
}
