package netconn

import (
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/ipv4"
)

// drip is a socket at which a packet arrives at every interval.
type drip struct {
	next        time.Time
	interval    time.Duration
	longestWait time.Duration
}

func (d *drip) ReadBatch(messages []ipv4.Message, _ int) (n int, err error) {
	time.Sleep(time.Until(d.next))
	d.longestWait = max(d.longestWait, time.Since(d.next))
	for ; n < len(messages) && !d.next.After(time.Now()); n++ {
		d.next = d.next.Add(d.interval)
	}
	return n, nil
}

func TestPacketsShareAWakeUpUnlessTheyAreFewOrACrowd(t *testing.T) {
	for name, want := range map[string]struct {
		interval, longestWait time.Duration
		mostWakes             int
	}{
		"one player": {time.Second / 60, 0, 61},
		// A full batch may have emptied the socket unnoticed, which costs a second wake-up.
		"200 players":     {time.Second / 60 / 200, pulse, 2 * int(time.Second/pulse)},
		"a crowded night": {time.Second / 60 / 2000, 0, 60*2000 + 10},
	} {
		synctest.Test(t, func(t *testing.T) {
			defer crowded.Store(false)
			source := &drip{next: time.Now(), interval: want.interval}
			socket, messages := &pulsedSocket{batches: source}, make([]ipv4.Message, 8)
			readFor := func(d time.Duration) (wakes int) {
				for start, last := time.Now(), time.Now(); time.Since(start) < d; last = time.Now() {
					if _, _ = socket.ReadBatch(messages, 0); time.Now().After(last) {
						wakes++
					}
				}
				return wakes
			}
			readFor(2 * census)
			source.longestWait = 0
			if wakes := readFor(time.Second); wakes > want.mostWakes || source.longestWait > want.longestWait {
				t.Errorf("%s: %d wakes, and a packet waited %v", name, wakes, source.longestWait)
			}
		})
	}
}
