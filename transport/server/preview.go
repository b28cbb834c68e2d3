package server

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
)

// Preview is how a replay's link looks in a chat.
type Preview struct {
	Title, Description string
	// Image may be nil. 1200 by 630 suits most sites.
	Image image.Image
}

// PreviewFunc describes a stored replay. It may step the match, and its result is cached.
type PreviewFunc func(*replay.Replay) (Preview, error)

type unfurl struct {
	id, title, description string
	png                    []byte
}

// previews remembers the latest few, since a link is opened many times soon after it is shared.
type previews struct {
	mu     sync.Mutex
	recent [cachedPreviews]unfurl
	next   int
}

func (p *previews) get(id string) (unfurl, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.recent {
		if p.recent[i].id == id {
			return p.recent[i], true
		}
	}
	return unfurl{}, false
}

func (p *previews) put(card unfurl) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent[p.next] = card
	p.next = (p.next + 1) % cachedPreviews
}

// unfurl returns a replay's preview, or a plain one if there is none in time.
func (s *Server) unfurl(ctx context.Context, id string) unfurl {
	plain := unfurl{id: id, title: "Watch a " + s.config.Title + " replay"}
	if s.config.Preview == nil || store.CheckName(id) != nil {
		return plain
	}
	if card, ok := s.previews.get(id); ok {
		return card
	}
	ctx, cancel := context.WithTimeout(ctx, previewPatience)
	defer cancel()
	card := plain
	err := inTurn(ctx, s.replaying, func() error {
		if known, ok := s.previews.get(id); ok {
			card = known
			return nil
		}
		data, err := s.config.Store.Replay(ctx, id)
		if err != nil {
			return err
		}
		// A replay that has no preview is remembered too, so that it costs its work once.
		defer func() { s.previews.put(card) }()
		return s.describe(&card, data)
	})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		s.log.Warn("a link has no preview", "error", err)
	}
	return card
}

func (s *Server) describe(card *unfurl, data []byte) error {
	parsed, err := replay.Parse(data)
	if err != nil {
		return err
	}
	preview, err := s.config.Preview(parsed)
	if err != nil {
		return err
	}
	card.title, card.description = preview.Title, preview.Description
	if preview.Image == nil {
		return nil
	}
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, preview.Image); err != nil {
		return err
	}
	card.png = encoded.Bytes()
	return nil
}

func (s *Server) servePreviewImage(w http.ResponseWriter, r *http.Request) {
	card := s.unfurl(r.Context(), replayID(strings.TrimSuffix(r.PathValue("file"), ".png")))
	if card.png == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "max-age=86400")
	http.ServeContent(w, r, "preview.png", time.Time{}, bytes.NewReader(card.png))
}
