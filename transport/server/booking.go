package server

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

var errGameFault = &transport.Refusal{Cause: message.Failed, Message: "The game hit a fault."}

// Booked is a room that waits for its players.
type Booked struct {
	Code string
	// Tokens has one for each reservation. A client gives it as its Token or as its credential, and needs nothing else.
	Tokens []string
}

// Book makes a room on this server, and returns once the store has answered. In a cluster its players may dial any
// node. The error is a *transport.Refusal, with the cause message.Invalid if the booking itself is at fault.
func (s *Server) Book(ctx context.Context, booking room.Booking) (Booked, error) {
	return s.bookFor(ctx, netip.Prefix{}, booking)
}

// bookFor counts the room and its replays against an address.
func (s *Server) bookFor(ctx context.Context, payer netip.Prefix, booking room.Booking) (Booked, error) {
	var tokens []string
	made, err := s.create(ctx, payer, func(config room.Config) (*room.Room, error) {
		return s.makeRoom(config.Code, s.limits.StepTime, func() (booked *room.Room, err error) {
			booked, tokens, err = room.Book(config, booking, time.Now())
			return booked, err
		})
	})
	if err != nil {
		return Booked{}, refusalFor(err)
	}
	return Booked{Code: made.code, Tokens: tokens}, nil
}

// makeRoom guards a call into the game for a room that has no goroutine yet. Its error is a *transport.Refusal.
func (s *Server) makeRoom(code string, patience time.Duration, build func() (*room.Room, error)) (*room.Room, error) {
	var made *room.Room
	var unmade error
	fault := s.supervise(patience, func(bool) {}, func(w *watch) {
		w.enter()
		built, err := build()
		w.leave()
		made, unmade = built, err
	})
	if fault == nil && errors.As(unmade, new(*core.PanicError)) {
		fault = unmade
	}
	switch {
	case fault != nil:
		s.report(code, fault)
		return nil, errGameFault
	case unmade != nil:
		return nil, &transport.Refusal{Cause: message.Invalid, Message: unmade.Error()}
	}
	return made, nil
}

// ask runs a quick function on the room's goroutine. It must not call the game.
func (r *runner) ask(ctx context.Context, question func(*room.Room)) error {
	answered := make(chan struct{})
	select {
	case r.questions <- func() { defer close(answered); question(r.room) }:
		<-answered
		return nil
	case <-r.ended:
		return r.parting()
	case <-ctx.Done():
		return &transport.Refusal{Cause: transport.Unavailable, Message: "The room is not answering."}
	}
}
