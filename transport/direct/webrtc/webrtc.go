// Package webrtc opts a game in to direct play. Its lines are WebRTC data channels: the browser's own in a page, and
// pion's anywhere else, so the two meet each other.
//
//	online.Open(rules, online.Options{Direct: webrtc.Join})
package webrtc

import (
	"errors"
	"strings"

	"github.com/retick/retick/transport/direct"
)

// Join is a [direct.Joiner].
func Join(config direct.Config) direct.Room { return direct.Join(config, connect) }

// Both ends make the two channels under these ids, so neither waits for the other to announce them.
const (
	messagesID = iota
	datagramsID
)

// staleBacklog is how many unsent bytes make a further datagram not worth queueing.
const staleBacklog = 8 << 10

var errLost = errors.New("the direct connection was lost")

func isDescription(signal string) bool { return strings.HasPrefix(signal, "v=") }
