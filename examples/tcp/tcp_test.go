package main

import (
	"context"
	"errors"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
)

func TestSoak(t *testing.T) {
	spec, err := rules.Game.Spec(1, 2, rules.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	soak.Test(t, rules.Game.Rules, spec)
}

func TestBothSidesEndAlikeThoughTheConnectionBreaks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		arrivals, hosted := make(chan net.Conn), make(chan *play.Client)
		defer close(arrivals)
		go func() {
			client, err := host(func() (net.Conn, error) {
				if stream, open := <-arrivals; open {
					return stream, nil
				}
				return nil, net.ErrClosed
			})
			if err != nil {
				t.Error(err)
			}
			hosted <- client
		}()
		dials := 0
		guest, err := join(func(context.Context) (net.Conn, error) {
			near, far := net.Pipe()
			if dials++; dials == 1 {
				time.AfterFunc(3*time.Second, func() { _ = near.Close() })
			}
			arrivals <- far
			return near, nil
		})
		hostsOwn := <-hosted
		if err != nil || hostsOwn == nil {
			t.Fatal(err)
		}
		theirs, ours := hostsOwn.Session().Sealed(), guest.Session().Sealed()
		if dials != 2 || !ours.Over() || ours.Checksum() != theirs.Checksum() {
			t.Errorf("after %d dials, over is %v and the states differ in %v", dials, ours.Over(), ours.Diff(theirs))
		}
	})
}

func TestARefusalArrives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		guest, reason := newStreamConn(near), transport.Refusal{Cause: transport.Limited, Message: "No more, thank you."}
		newStreamConn(far).Refuse(&reason)
		synctest.Wait()
		if heard, ok := errors.AsType[*transport.Refusal](guest.Err()); !ok || *heard != reason {
			t.Errorf("the guest heard %v", guest.Err())
		}
	})
}
