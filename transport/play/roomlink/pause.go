package roomlink

import (
	"time"

	"github.com/retick/retick/transport/internal/protocol"
)

// Pause asks the room to stop the match for everyone. The view's Pause says when it has.
func (l *Link) Pause() { l.request(&protocol.SetPaused{Paused: true}) }

// Resume asks for the countdown that ends a pause.
func (l *Link) Resume() { l.request(&protocol.SetPaused{}) }

// MayPause reports whether the game's policy lets this member pause now.
func (l *Link) MayPause() bool {
	me, _ := l.view.Member(l.me)
	return me.Pauses > 0 && (l.view.Pause == nil || l.view.Pause.Resuming)
}

// MayResume reports whether there is a pause that this member may end.
func (l *Link) MayResume() bool {
	pause := l.view.Pause
	return pause != nil && !pause.Resuming && (pause.By == l.me || l.Leads())
}

// PauseLeft returns the time until a pause ends by itself or, while it is Resuming, what is left of the countdown.
// It runs down between views.
func (l *Link) PauseLeft() time.Duration {
	if l.view.Pause == nil {
		return 0
	}
	return max(time.Duration(l.view.Pause.LeftMillis)*time.Millisecond-(l.now-l.viewedAt), 0)
}

// SetSpeed asks for the next matches to be played at one of the view's Speeds, in percent. It is for the leader.
func (l *Link) SetSpeed(percent int) { l.request(&protocol.SetSpeed{Percent: percent}) }
