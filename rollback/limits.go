package rollback

import (
	"time"

	"github.com/retick/retick/rollback/internal/packet"
)

// Defaults of the options.
const (
	// defaultAwayAfter outlasts a burst of loss, but not a player's patience.
	defaultAwayAfter = time.Second
	// defaultStartWait is how long tick 0 waits for players to load.
	defaultStartWait = 15 * time.Second
	// defaultResumeWait is how long a match that is already under way waits for its players to come back.
	defaultResumeWait = 30 * time.Second
)

// Limits that callers can meet.
const (
	// ProtocolVersion is the version of the packets that this build speaks.
	ProtocolVersion = packet.Version
	// Window is the furthest that a session predicts beyond its sealed frames, and the longest input delay to ask for.
	Window = time.Second
	// MaxRoundTrip is the furthest that a player may be from the host. Past [Window] the input delay makes up the rest.
	MaxRoundTrip = 2 * time.Second
	// MaxDatagram is the largest packet that is not [Packet.Reliable]. It is under the transport's limit of the same
	// name, which leaves room for what a room puts around it.
	MaxDatagram = packet.MaxDatagram
	// MaxSpectatorDelay bounds the frames that a host keeps.
	MaxSpectatorDelay = 10 * time.Minute
	// MaxStateBytes is the largest state, as a snapshot before compression. It is looked at with each checksum.
	MaxStateBytes = packet.MaxStateBytes
	// MinSnapshotKbits is the least rate at which a compressed snapshot must arrive, in 1,000 bits a second. It may
	// fall behind that by 30 s.
	MinSnapshotKbits = 32
	// MaxCountdown is the longest wait between [Host.Resume] and the next frame.
	MaxCountdown = time.Minute
	// MaxPendingCommands is how many of a seat's commands may wait to be sealed.
	MaxPendingCommands = packet.MaxPendingCommands
	// CommandsPerSecond and CommandBurst are the rate at which a seat's commands are sealed.
	CommandsPerSecond = 30
	CommandBurst      = 16
)

const (
	// frameCopies is how many datagrams in a row carry a frame, and lossyFrameCopies the same once some are being lost.
	// A longer burst of loss costs a round trip.
	frameCopies, lossyFrameCopies = 4, 8
	// lossyRepeats is how often news is sent again once datagrams are being lost.
	lossyRepeats = 3
	// duelDatagrams is how many a session may be sent in one beat while there are two players at most.
	duelDatagrams = 2
	// commandsPerSeatFrame keeps a frame's commands under the 255 that it can count.
	commandsPerSeatFrame = 4

	// countdown lies between the decision to start and the first seal, so that the first inputs land in time.
	countdown = 500 * time.Millisecond
	// snapshotGrace is how far a download may fall behind MinSnapshotKbits.
	snapshotGrace = 30 * time.Second
	// maxBeat is the longest wait before a lost datagram is repeated, however slow the game's ticks.
	maxBeat = time.Second / 30
	// maxHold is the longest that either side keeps back what the other has guessed.
	maxHold = 100 * time.Millisecond
	// horizon is how far a forecast reaches. It covers the margin of a poor link, and the lead of a hosting player who
	// keeps level with a far one.
	horizon = 400 * time.Millisecond
	// maxDelay covers the longest round trip and its margin with no prediction.
	maxDelay = MaxRoundTrip + 500*time.Millisecond
	// maxPause is the longest gap between calls that is caught up on. The rest of a longer one never happened.
	// It is under the time to be away, and over the frame time of the slowest device that can play.
	maxPause = 750 * time.Millisecond
	// silenceLimit is how long a host sends frames that are not acknowledged. After it, a sync is due.
	silenceLimit = MaxRoundTrip + time.Second
	// history is how long a host keeps frames, for a session that has been gone.
	history = 15 * time.Second
	// syncInterval is the least time between the syncs that one connection can ask for.
	syncInterval = 500 * time.Millisecond
	// eventGrace is how much later a rewind may move an event without its being cancelled and reported anew.
	eventGrace = 200 * time.Millisecond
	// milestoneGrace is the same for a milestone. It outlasts a crash just before the line.
	milestoneGrace = 10 * time.Second
	// minProbeGap keeps the 256 numbers of probes from coming round within the longest round trip, however fast the ticks.
	minProbeGap = 10 * time.Millisecond

	// padGap is a silence after which a pad's presses are old. It is ignored for padMute more, as a backlog drains.
	padGap  = 500 * time.Millisecond
	padMute = 100 * time.Millisecond
	// padRestart is a silence after which any sequence number is new.
	padRestart = 10 * time.Second
)
