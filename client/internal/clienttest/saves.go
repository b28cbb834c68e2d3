package clienttest

import (
	"crypto/rand"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
)

// saves are a World's saved matches, and the rooms that can save one.
type saves struct {
	rooms map[string]*room.Room
	saved map[string][]byte
}

// KeepSaves lets the server's rooms save their matches, in place of keeping their replays.
func (w *World) KeepSaves() {
	s := &saves{rooms: map[string]*room.Room{}, saved: map[string][]byte{}}
	w.saves, w.config.Saves, w.config.Random = s, true, rand.Reader
	w.EachFrame(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, r := range s.rooms {
			r.Update(time.Now())
			for request, ok := r.NextRequest(); ok; request, ok = r.NextRequest() {
				if request.Kind == room.SaveMatch {
					s.saved[request.Save] = request.Data
				}
				r.Done(request, nil)
			}
		}
	})
}

// ForgetSaves makes every saved match expire.
func (w *World) ForgetSaves() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.saves.saved)
}

// dial returns nil for a code that leads nowhere.
func (s *saves) dial(config room.Config, code string) transport.Conn {
	if s == nil {
		return nil
	}
	var target *room.Room
	for own, r := range s.rooms {
		if own == code || code != "" && !r.Closing() && r.Overview().Save == code {
			target = r
		}
	}
	config.Code = "PQR" + string("BCDFGHJK"[len(s.rooms)])
	switch {
	case target != nil:
	case code == "":
		target = must(room.New(config, time.Now()))
		s.rooms[config.Code] = target
	case s.saved[code] != nil:
		target = must(room.Resume(config, s.saved[code], time.Now()))
		s.rooms[config.Code] = target
	default:
		return nil
	}
	near, far := transport.Pipe()
	target.Accept(far, time.Now())
	return near
}
