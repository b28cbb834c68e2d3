package server_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/server"
)

func (v *virtualRig) hasRoom(code string) bool {
	_, err := os.Stat(filepath.Join(v.dir, "rooms", code))
	return err == nil
}

func TestAnAbandonedRoomGivesWayToItsOpenersNext(t *testing.T) {
	inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
		stranger := v.open(v.dialFrom("192.0.2.2"), script{})
		stranger.Close()
		var tabs []*play.Client
		for range server.DefaultLimits().RoomsPerAddress {
			tabs = append(tabs, v.open(v.dial(), script{Ticks: endless}))
		}
		wantRefusal(t, v.open(v.dial(), script{}).Err(), transport.Limited, "64 rooms for one address")

		tabs[0].Start()
		v.untilTick(tabs[0], 10)
		for _, tab := range tabs {
			tab.Close()
			v.pass(20 * time.Millisecond)
		}
		must(t, v.open(v.dial(), script{}).Err())
		v.pass(time.Second)
		// The first has a match, and so the second is the one that has waited longest.
		for i, tab := range append(tabs, stranger) {
			if v.hasRoom(tab.Code()) == (i == 1) {
				t.Errorf("room %d is there: %v", i, v.hasRoom(tab.Code()))
			}
		}
		if !v.hasMetric("retick_rooms 65") {
			t.Error("the rooms are miscounted")
		}
	})
}

func TestAMatchGivesWayOnlyOnceItsPlayersHaveHadTimeToReturn(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { c.Limits.RoomsPerAddress = 1 }, func(t *testing.T, v *virtualRig) {
		tab := v.play(v.dial(), script{Ticks: endless})
		v.untilTick(tab, 10)
		tab.Close()
		v.pass(8 * time.Second)
		wantRefusal(t, v.open(v.dial(), script{}).Err(), transport.Limited, "1 rooms for one address")
		v.pass(3 * time.Second)
		must(t, v.open(v.dial(), script{}).Err())
		v.until("its replay", func() bool { return len(v.stored()) == 1 })
	})
}

func TestAtTheLimitOnAllRoomsAStrangersGivesWayAfterAMinute(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { c.Limits.Rooms = 2 }, func(t *testing.T, v *virtualRig) {
		stays := v.open(v.dialFrom("192.0.2.2"), script{})
		v.open(v.dialFrom("192.0.2.2"), script{}).Close()
		v.pass(55 * time.Second)
		wantRefusal(t, v.open(v.dial(), script{}).Err(), transport.Limited, "limit of 2 rooms")
		v.pass(6 * time.Second)
		must(t, v.open(v.dial(), script{}).Err())
		v.pass(time.Second)
		if stays.Status() != roomlink.Connected {
			t.Errorf("the attended room: %v", stays.Err())
		}
	})
}
