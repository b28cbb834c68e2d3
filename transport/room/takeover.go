package room

import (
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/room/message"
)

// takeoverWait is how long a match that has been taken over waits for its other players, who are connected already.
const takeoverWait = time.Second

// Takeover tells [Restore] that a room passes from one player's device to another's. Everyone is told so, and the match
// does not wait for the device that has gone.
type Takeover struct {
	// From and To are the members on the two devices.
	From, To message.MemberID
	// Known are states of the running match, which spare rerunning it from its start.
	Known []*core.Match
}

func (t *Takeover) known() []*core.Match {
	if t == nil {
		return nil
	}
	return t.Known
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
		return "Whatever was played out of touch with the present host is undone."
	case notice == noticeResultLost:
		return "The players lost touch, and the result of your last match does not stand."
	}
	return notice
}

// announceTakeover tells a member who was in the room before it changed hands.
func (r *Room) announceTakeover(l *link) {
	l.loss.notice = r.reworded(l.loss.notice)
	t := r.config.Takeover
	if t == nil || !l.member.joinedAt.IsZero() && l.member.Role != message.RoleSpectator || t.From == t.To && l.loss.notice == "" {
		return
	}
	host := "Another player"
	if players := r.view().AppendPlayersOn(nil, t.To); len(players) > 0 {
		host = players[0].Name
	}
	l.loss.notice = strings.TrimSpace(fmt.Sprintf("%s now hosts the room, since the last host left or could not be reached. %s", host, l.loss.notice))
	l.loss.until = r.now.Add(lossNoticeTime)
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
