package room

import (
	"cmp"
	"time"
)

// Limits bound what one room may cost. A zero field takes its default.
type Limits struct {
	// Spectators is how many may watch. The default is 64.
	Spectators int
	// AssetBytes bounds the leader's assets, which every member downloads. The default is 2 MiB.
	AssetBytes int
	// MatchLength is the time of play after which a match is cut. The default is four hours.
	MatchLength time.Duration
	// ReplayBytes is the size of journal at which a match is cut. The default is 32 MiB.
	ReplayBytes int
	// EmptyTime is how long a room lasts with no screen and no player's own device
	// connected. The default is five minutes.
	EmptyTime time.Duration
}

// WithDefaults returns the limits with each zero field at its default.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Spectators:  cmp.Or(l.Spectators, 64),
		AssetBytes:  cmp.Or(l.AssetBytes, 2<<20),
		MatchLength: cmp.Or(l.MatchLength, 4*time.Hour),
		ReplayBytes: cmp.Or(l.ReplayBytes, 32<<20),
		EmptyTime:   cmp.Or(l.EmptyTime, 5*time.Minute),
	}
}

// MaxPlayersOnScreen is how many players can share one device's view, pads included.
const MaxPlayersOnScreen = 4

// Sizes and counts.
const (
	// maxRequestBytes bounds a Hello, and every room message but the leader's picks.
	maxRequestBytes = 8 << 10
	// maxPlayerPickBytes keeps the view small, since it holds every player's picks.
	maxPlayerPickBytes = 256
	// maxStrangers is how many connections may be waiting to say hello.
	maxStrangers = 128
	// maxRemoved is how many removed members' tokens are remembered, so that they do not reconnect by themselves.
	maxRemoved = 64
	// maxReceipts is how many results that the store lacks are vouched for at once.
	maxReceipts = 8
	// maxEnds is how many of the last results are vouched for even though the store has them.
	maxEnds = 4
	// maxInherited is how many recoveries a member can miss and still be known to have lost nothing.
	maxInherited = 64
	// maxSeries bounds the results that a room keeps.
	maxSeries = 64
)

// Rates. Each is several times what an honest client sends.
const (
	requestsPerSecond, requestBurst = 20, 100
	// bytesPerSecond is for messages. Its burst is two of the largest.
	bytesPerSecond = 256 << 10
	// packetsPerTick is for the netcode's. Its burst covers a stalled WebSocket letting go.
	packetsPerTick, packetBurst = 8, 512
	// Each match leaves a replay in the store.
	matchEvery, matchBurst = 2 * time.Second, 10
)

// Times.
const (
	// beat is the time between pings, and between looks at the timeouts below.
	beat         = time.Second
	helloTimeout = 10 * time.Second
	// leadGrace lets a leader reload without losing the lead.
	leadGrace = 10 * time.Second
	// idleGrace lets a leading phone be out of sight for a moment.
	idleGrace = 5 * time.Second
	// absentGrace is how long a lost member is still seated in a new match and cannot be
	// displaced, and how long pads wait before they are told that the room is deserted.
	absentGrace = 20 * time.Second
	// playerMemory and partyMemory are how long a lost member keeps its place outside a match.
	// Phones lock and televisions sleep, so theirs is longer.
	playerMemory = 2 * time.Minute
	partyMemory  = 10 * time.Minute
	// linger is how long the last state of a match stays on offer.
	linger = 10 * time.Second
	// recordPatience and replayPatience are how long a welcome and a result wait for a store that does not answer.
	recordPatience = 3 * time.Second
	replayPatience = 10 * time.Second
	storeRetry     = 5 * time.Second
	// deletePatience is how long a room that has ended keeps trying to leave the store, so that it is not brought back.
	deletePatience = 10 * time.Minute
	// lossNoticeTime is how long a member who plays on is told of what a recovery lost.
	lossNoticeTime = 15 * time.Second
	// readingTime is how long a result is safe from a leader who is not shown it.
	readingTime    = 5 * time.Second
	feedsPerSecond = 12
)
