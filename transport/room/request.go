package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// obey carries out a member's request or denies it. It returns a reason only for a message that no member may send.
func (r *Room) obey(l *link, request message.Message) *transport.Refusal {
	m := l.member
	var denied *transport.Refusal
	switch request := request.(type) {
	case *protocol.SetPicks:
		denied = r.setPicks(request)
	case *message.SetPlayers:
		denied = r.setPlayers(m, request.Players)
	case *protocol.Start:
		if denied = r.mayLead(m); denied == nil {
			denied = r.start(l, request)
		}
	case *protocol.Stop:
		if denied = r.mayLead(m); denied == nil {
			r.stop()
		}
	case *protocol.Save:
		if denied = r.mayLead(m); denied == nil {
			r.saveForLeader(l)
		}
	case *message.Remove:
		denied = r.dismiss(m, request)
	case *protocol.SetIdle:
		r.noteIdle(m, request.Idle)
	case *protocol.SetPaused:
		if request.Paused {
			denied = r.pauseMatch(m)
		} else {
			denied = r.resumeMatch(m)
		}
	case *protocol.SetSpeed:
		if denied = r.mayLead(m); denied == nil {
			denied = r.setSpeed(request.Percent)
		}
	case *protocol.Lesson:
		r.noteLesson(m, request.Steps, cmp.Or(request.Of, message.LessonSteps))
	case *protocol.Leave:
		r.leave(m)
	default:
		return malformed(fmt.Errorf("a member cannot send a message of kind %d", request.Kind()))
	}
	if denied != nil {
		l.deny(denied)
	}
	return nil
}

// invalid turns the lobby rules' error into a sentence.
func invalid(err error) *transport.Refusal { return refusal(message.Invalid, "%s", sentence(err)) }

func sentence(err error) string {
	text := strings.TrimSuffix(fmt.Sprintf("%.300v", err), ".")
	first, size := utf8.DecodeRuneInString(text)
	return fmt.Sprintf("%c%s.", unicode.ToUpper(first), text[size:])
}

func (r *Room) assetsTooLarge() *transport.Refusal {
	return refusal(transport.Limited, "A room takes at most %d files, of %d KiB in all.", core.MaxAssets, r.config.Limits.AssetBytes>>10)
}

func (r *Room) setPicks(request *protocol.SetPicks) *transport.Refusal {
	if !r.Phase.BetweenMatches() || r.Resuming != nil {
		return refusal(message.WrongPhase, "The picks can be changed once the match is over.")
	}
	assets, size := request.Assets, 0
	if request.KeepAssets {
		assets = r.Assets
	}
	for _, asset := range assets {
		size += len(asset)
	}
	if len(assets) > core.MaxAssets || size > r.config.Limits.AssetBytes {
		return r.assetsTooLarge()
	}
	if len(request.Picks) > core.MaxSetupBytes {
		return refusal(transport.Limited, "The picks may have at most %d bytes.", core.MaxSetupBytes)
	}
	picks, err := r.config.Lobby.CheckPicks(request.Picks, assets)
	if err != nil {
		return invalid(err)
	}
	if !slices.EqualFunc(assets, r.Assets, slices.Equal) {
		r.Assets = assets
		for _, l := range r.links {
			l.assetsStale = true
		}
	} else if slices.Equal(picks, r.Picks) {
		return nil
	}
	if r.inSeries() {
		r.Results[len(r.Results)-1].More = false
	}
	r.Picks = picks
	r.changed()
	return nil
}

func (r *Room) setSpeed(percent int) *transport.Refusal {
	const normal = 100
	if percent == normal {
		percent = 0
	}
	switch {
	case !r.Phase.BetweenMatches():
		return refusal(message.WrongPhase, "The speed can be changed once the match is over.")
	case percent != 0 && !slices.Contains(r.seating.Speeds, percent):
		return refusal(message.Invalid, "This game cannot be played at %d%% of its speed.", percent)
	case percent != r.Speed:
		r.Speed = percent
		r.changed()
	}
	return nil
}

func (r *Room) inSeries() bool { return len(r.Results) > 0 && r.Results[len(r.Results)-1].More }

func (r *Room) start(leader *link, request *protocol.Start) *transport.Refusal {
	if !r.Phase.BetweenMatches() && r.Phase != message.PhaseLesson {
		return refusal(message.WrongPhase, "A match is already under way.")
	}
	if r.othersAreReading(leader) {
		return refusal(message.WrongPhase, "The others have just been shown their result. Try again in a few seconds.")
	}
	if !request.Lesson || r.learners() == 0 {
		return r.startMatch(request.Skip)
	}
	if r.Phase != message.PhaseLesson {
		for i := range r.Players {
			r.Players[i].Lesson, r.Players[i].Taught = 0, false
		}
		r.Phase = message.PhaseLesson
		r.changed()
	}
	return nil
}

// learners counts the pads in use that have some of the lesson left to do. Before it, that is all of them.
func (r *Room) learners() (n int) {
	for _, p := range r.Players {
		m := r.member(p.Member)
		if m.Role == message.RolePad && !m.idle && !r.goneFor(m, leadGrace) && (r.Phase != message.PhaseLesson || !p.Taught) {
			n++
		}
	}
	return n
}

func (r *Room) noteLesson(m *member, steps, of int) {
	for i := range r.Players {
		if p := &r.Players[i]; p.Member == m.ID && r.Phase == message.PhaseLesson && steps > p.Lesson {
			p.Lesson, p.Taught, r.viewStale = min(steps, of), steps >= of, true
		}
	}
}

// startIfReady starts a match that waits for no leader: after the lesson, or in a room that starts when full.
func (r *Room) startIfReady() {
	taught := r.Phase == message.PhaseLesson && r.learners() == 0
	if r.draining || !taught && !r.justFilled() {
		return
	}
	r.StartTried = true
	if reason := r.startMatch(false); reason != nil {
		r.Phase = message.PhaseLobby
		r.changed()
		if leader := r.member(r.Leader); leader != nil && leader.connected() {
			leader.link.deny(reason)
		}
	}
}

func (r *Room) justFilled() bool {
	if !r.seating.StartWhenFull || r.leaderless() || r.Matches > 0 || r.StartTried || r.Phase != message.PhaseLobby || len(r.Players) < r.seating.Max {
		return false
	}
	if slices.ContainsFunc(r.Players, func(p message.Player) bool { return !r.member(p.Member).connected() }) {
		return false
	}
	// A leader who fills the room alone has first picks that are still on their way.
	leader := r.member(r.Leader)
	return leader.link == nil || r.now.Sub(leader.link.since) >= beat
}

func (r *Room) stop() {
	switch r.Phase {
	case message.PhasePlaying:
		if r.savers != nil {
			return // It is about to end.
		}
		r.askToEnd(EndedByLeader)
		r.endMatch("The leader ended the match.")
	case message.PhaseLesson, message.PhaseResults:
		r.Phase = message.PhaseLobby
		r.changed()
	case message.PhaseLobby, message.PhaseSaving:
	}
}

// expel removes a member on the leader's word, and a screen's pads with it.
func (r *Room) expel(leader, target *member) *transport.Refusal {
	if target == leader || target.ID == leader.Screen {
		return refusal(message.Invalid, "You cannot remove yourself or your own screen.")
	}
	for _, m := range slices.Backward(slices.Clone(r.Members)) {
		if m != target && m.Screen != target.ID {
			continue
		}
		if m.Role != message.RoleSpectator {
			r.Removed = append(r.Removed[max(len(r.Removed)+1-maxRemoved, 0):], m.Token)
		}
		if m.Identity.ID != leader.Identity.ID {
			r.bar(m.Identity)
		}
		if m != target {
			r.remove(m, removedRefusal())
		}
	}
	r.remove(target, removedRefusal())
	return nil
}
