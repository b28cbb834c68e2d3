package server

import (
	"fmt"
	"net/http"

	"github.com/retick/retick/transport/room"
)

// backend is the server's side of the game's backend.
type backend struct {
	admitting *hook
	outboxes  []*outbox
	forms     forms
	ownRoutes *http.ServeMux
}

func (s *Server) openBackend() error {
	config := &s.config
	if config.APIKey != "" && len(config.APIKey) < minSecretBytes {
		return fmt.Errorf("the API key has %d characters, and needs %d at least", len(config.APIKey), minSecretBytes)
	}
	s.admitting = newHook("the admission hook", admitTime)
	var lobby room.Lobby = room.DefaultLobby{Rules: config.Rules}
	if config.Lobby != nil {
		lobby = config.Lobby
	}
	s.forms = newForms(lobby.Seating().Menu)
	if config.OnResult != nil {
		s.addOutbox("result", "the result hook", config.OnResult)
	}
	if config.Webhook != nil {
		deliver, err := s.webhook(*config.Webhook)
		if err != nil {
			return err
		}
		s.addOutbox("webhook", "the webhook", deliver)
	}
	if config.Routes != nil {
		s.ownRoutes = http.NewServeMux()
		config.Routes(s, s.ownRoutes)
	}
	return nil
}

func (s *Server) resultsWaiting() (n int) {
	for _, o := range s.outboxes {
		n += o.waiting()
	}
	return n
}
