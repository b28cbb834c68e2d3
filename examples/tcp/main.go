// Tcp plays Pong with no server: one player's process is the host, and the other reaches it over a connection that
// the program supplies, here plain TCP. Bots hold the paddles, so that it needs no window.
//
//	tcp host localhost:7777
//	tcp join localhost:7777
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

const frame = time.Second / 60

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 || os.Args[1] != "host" && os.Args[1] != "join" {
		log.Print("usage: tcp host|join ADDRESS")
		os.Exit(2)
	}
	client, err := run(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatalf("%q", err)
	}
	last := client.Session().Sealed()
	fmt.Printf("score %v, checksum %016x\n", rules.Game.State(last).Scores, last.Checksum())
}

func run(role, address string) (*play.Client, error) {
	if role == "join" {
		return join(func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", address) })
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	fmt.Println("waiting at", listener.Addr())
	return host(listener.Accept)
}

// host runs the room beside its own player, and hands it each connection that accept gives.
func host(accept func() (net.Conn, error)) (*play.Client, error) {
	h, err := play.NewHost(room.Config{Rules: rules.Game.Rules, Lobby: room.DefaultLobby{Rules: rules.Game.Rules, Seats: 2}})
	if err != nil {
		return nil, err
	}
	defer h.Close()
	go func() {
		for stream, err := accept(); err == nil; stream, err = accept() {
			h.Accept(newStreamConn(stream))
		}
	}()
	client := h.Join(play.Config{Rules: rules.Game.Rules, Name: "Host"})
	if err := playMatch(client, h.Update); err != nil {
		return nil, err
	}
	// The guest may still lack the last frames.
	for waited := time.Duration(0); len(client.View().Members) > 1 && waited < patience; waited += frame {
		time.Sleep(frame)
		client.Update(frame)
		h.Update(frame)
	}
	return client, nil
}

// join calls dial for the first connection, and again whenever one is lost.
func join(dial func(context.Context) (net.Conn, error)) (*play.Client, error) {
	var newest atomic.Pointer[streamConn]
	client := play.Join(play.Config{Rules: rules.Game.Rules, Name: "Guest", Dial: func(ctx context.Context, _ string) (transport.Conn, error) {
		stream, err := dial(ctx)
		if err != nil {
			return nil, err
		}
		conn := newStreamConn(stream)
		newest.Store(conn)
		return conn, nil
	}})
	err := playMatch(client, func(time.Duration) {})
	client.Leave()
	// The host waits for this goodbye, so the process must not end before it is sent.
	if conn := newest.Load(); conn != nil {
		conn.Close()
		<-conn.flushed
	}
	return client, err
}

// playMatch is the game's loop.
func playMatch(client *play.Client, updateHost func(elapsed time.Duration)) error {
	for last := time.Now(); client.Err() == nil && (client.Session() == nil || !client.Session().Over()); {
		time.Sleep(frame)
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		for _, seat := range client.Seats() {
			client.SetInput(0, rules.Game.Pack(chase(rules.Game.State(client.Session().Predicted()), seat)))
		}
		client.Update(elapsed)
		updateHost(elapsed)
	}
	return client.Err()
}

// chase moves only once the ball is near, so it loses now and then.
func chase(s *rules.State, seat int) rules.Input {
	near := s.X*int32(2*seat-1) > 200
	return rules.Input{Up: near && s.Y < s.Paddles[seat]-8, Down: near && s.Y > s.Paddles[seat]+8}
}
