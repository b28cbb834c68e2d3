package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

// unfurl is what a page says of itself to a chat.
type unfurl struct {
	title, description string
	// picture is a path, or empty.
	picture string
}

// previews remembers the latest few, since a link is opened many times soon after it is shared.
type previews struct {
	// Long replays queue apart, so that they hold up no short one.
	short, long lane

	mu     sync.Mutex
	byID   map[string]*previewTask
	recent [cachedPreviews]string
	next   int
}

type lane struct {
	places chan struct{}
	// queued counts those that wait or run.
	queued int
}

// previewTask is one that is made or being made. Its other fields are set once done is closed.
type previewTask struct {
	done chan struct{}
	outcome
	err error
}

func newPreviews(spareCores int) *previews {
	// With several places, one preview that is slow or hangs shares the cores and blocks nothing.
	return &previews{
		short: lane{places: make(chan struct{}, spareCores+3)}, long: lane{places: make(chan struct{}, spareCores+1)},
		byID: map[string]*previewTask{},
	}
}

// previewOf waits for a replay's preview, which goes on being made if ctx ends first.
func (s *Server) previewOf(ctx context.Context, id string) (outcome, error) {
	if s.config.Preview == nil || store.CheckName(id) != nil {
		return outcome{}, store.ErrNotFound
	}
	// Even for one that is remembered, since the replay may have been withdrawn.
	data, err := s.readReplay(ctx, id)
	if err != nil {
		return outcome{}, err
	}
	p, err := s.beginPreview(id, data)
	if err != nil {
		return outcome{}, err
	}
	select {
	case <-p.done:
		return p.outcome, p.err
	case <-ctx.Done():
		return outcome{}, errBusy
	}
}

func (s *Server) beginPreview(id string, data []byte) (*previewTask, error) {
	all := s.previews
	all.mu.Lock()
	defer all.mu.Unlock()
	if p := all.byID[id]; p != nil {
		return p, nil
	}
	lane := &all.short
	if parsed, err := replay.Parse(data); err == nil && parsed.Ticks > longPreviewTicks {
		lane = &all.long
	}
	if lane.queued >= queuedPreviews {
		s.metrics.refusals.WithLabelValues("previews at once").Inc()
		return nil, errBusy
	}
	p := &previewTask{done: make(chan struct{})}
	all.byID[id] = p
	lane.queued++
	go func() {
		defer close(p.done)
		p.outcome, p.err = s.makePreview(id, lane.places)
		all.mu.Lock()
		defer all.mu.Unlock()
		lane.queued--
		if p.err != nil {
			delete(all.byID, id)
			return
		}
		delete(all.byID, all.recent[all.next])
		all.recent[all.next], all.next = id, (all.next+1)%cachedPreviews
	}()
	return p, nil
}

// makePreview fails only if it is worth trying again. A replay that has no preview is remembered too, so that it
// costs its work once.
func (s *Server) makePreview(id string, places chan struct{}) (out outcome, err error) {
	defer s.contain("", &err)
	ctx, cancel := s.untilStopping()
	defer cancel()
	err = inTurn(ctx, places, func() error {
		// It is read again so that those in the queue hold no memory.
		data, err := s.readReplay(ctx, id)
		if err != nil {
			return err
		}
		j := job{Kind: work.Preview, Replay: data, Limit: previewTime}
		build, err := s.buildFor(ctx, id, data)
		if err == nil && build == "" {
			out, err = s.runJob(ctx, j)
		} else if err == nil {
			j.Limit /= 10 // The sandbox is given many times this, and holds a place meanwhile.
			out, err = s.runKept(ctx, build, j)
		}
		return err
	})
	if errors.As(err, new(*faultError)) || out.Stack != "" {
		if err != nil {
			out = outcome{Problem: err.Error(), Stack: stackOf(err)}
		}
		s.reportJob("a preview was given up", out.Problem, out.Stack, "replay", id)
		return outcome{}, nil
	}
	if out.Problem != "" {
		s.logLater(slog.LevelWarn, "a link has no preview", "replay", id, "error", out.Problem)
	}
	return out, err
}

// unfurlReplay keeps a page waiting only briefly. If the preview is late, the page still names the picture to come.
func (s *Server) unfurlReplay(ctx context.Context, id string) unfurl {
	ctx, cancel := context.WithTimeout(ctx, previewPatience)
	defer cancel()
	out, err := s.previewOf(ctx, id)
	card := unfurl{title: out.Title, description: out.Description}
	if card.title == "" {
		card.title = "Watch a " + s.config.Title + " replay"
	}
	if len(out.PNG) > 0 || errors.Is(err, errBusy) {
		card.picture = "/previews/" + id + ".png"
	}
	return card
}

func (s *Server) servePreviewImage(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), previewTime)
	defer cancel()
	out, err := s.previewOf(ctx, replayID(strings.TrimSuffix(r.PathValue("file"), ".png")))
	switch {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		w.Header().Set("Retry-After", "10")
		http.Error(w, "The picture is not ready. Try again in a moment.", http.StatusServiceUnavailable)
	case len(out.PNG) == 0:
		http.NotFound(w, r)
	default:
		serveUntilWithdrawn(w, r, "image/png", fmt.Sprintf("%x", xxhash.Sum64(out.PNG)), out.PNG)
	}
}
