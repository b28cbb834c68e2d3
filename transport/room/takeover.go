package room

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/room/message"
)

// takeoverWait is how long a match that has been taken over waits for its other players, who are connected already.
const takeoverWait = time.Second

const noticeApart = "Any play out of touch with the host is undone."

// takeover is who has been told that the room has changed hands.
type takeover struct {
	// firstBack is when the first member came back.
	firstBack      time.Time
	toldOfTakeover []message.MemberID
}

func (c Config) knownStates() []*core.Match {
	if c.Takeover == nil {
		return nil
	}
	return c.Takeover.Known
}

func (r *Room) hurry(options *rollback.HostOptions) {
	options.StartWait = takeoverWait
	if from := r.member(r.config.Takeover.From); from != nil && from.ID != r.config.Takeover.To {
		gone := rollback.SeatsOf(r.seatsOf(from)...)
		options.Players, options.Absent = options.Players&^gone, options.Absent|gone
	}
}

// reworded is for the notices that blame a server.
func (r *Room) reworded(notice string) string {
	switch {
	case !r.config.OnDevice:
	case notice == noticeRewound:
		return noticeApart
	case notice == noticeResultLost:
		return "The players lost touch, and the result of your last match does not stand."
	}
	return notice
}

// announceTakeover tells each member, once, that the room has changed hands.
func (r *Room) announceTakeover(l *link) {
	t, m := r.config.Takeover, l.member
	if l.loss.notice = r.reworded(l.loss.notice); t == nil {
		return
	}
	if m.ID == t.To && l.loss.notice == noticeApart {
		l.loss.notice = "" // The match goes on from this member's own frames.
	}
	r.firstBack = cmp.Or(r.firstBack, r.now)
	// A spectator is someone new on each connection.
	wasThere := m.joinedAt.IsZero() || m.Role == message.RoleSpectator && r.now.Sub(r.firstBack) < lossNoticeTime
	if !wasThere || t.From == t.To || slices.Contains(r.toldOfTakeover, m.ID) {
		return
	}
	host := "Another player"
	if players := r.view().AppendPlayersOn(nil, t.To); len(players) > 0 {
		host = players[0].Name
	}
	r.toldOfTakeover, l.loss.until = append(r.toldOfTakeover, m.ID), r.now.Add(lossNoticeTime)
	l.loss.notice = strings.TrimSpace(host + " has taken over as host. " + l.loss.notice)
}

// SwapAssets returns a record with other assets in place of its own, and those. It lets a record travel often, and its
// assets once.
func SwapAssets(record []byte, assets core.Assets) (swapped []byte, own core.Assets, err error) {
	c, err := decodeRecord(record)
	if err != nil {
		return nil, nil, err
	}
	own, c.Assets = c.Assets, assets
	swapped, err = wire.Marshal(&c)
	return swapped, own, err
}
