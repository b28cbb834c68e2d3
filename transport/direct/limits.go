package direct

import (
	"math"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
)

// Times.
const (
	// beatEvery is how often two devices tell each other how they stand.
	beatEvery = 250 * time.Millisecond
	// pathPatience is the silence on a line after which a link goes back to the relay.
	pathPatience = time.Second
	// playPatience is the silence on both after which a device is taken to have gone. Outside play a host gets
	// idlePatience, since a slow page is deaf for seconds while it loads a match.
	playPatience, idlePatience = 2 * time.Second, 8 * time.Second
	// linkPatience is the silence after which a link's connections are ended, and a line is given up.
	linkPatience = 10 * time.Second
	// maxStep is the most that one step counts towards those, so that a device which was frozen blames nobody.
	maxStep = 500 * time.Millisecond
	// regroupTime lets everyone find a server that has restarted, before one of them takes over.
	regroupTime = 5 * time.Second
	// hostlessPatience is how long a device waits in a room that nobody could host, and lostPatience in any.
	hostlessPatience, lostPatience = 30 * time.Second, 5 * time.Minute
	// partingTime is how long a device that closes waits for the others to hear.
	partingTime = time.Second
	// lineRetry doubles with each of maxLineTries, after which the link stays relayed.
	lineRetry, maxLineTries = 2 * time.Second, 5
	// The wait between dials of the server doubles too. A server that has never answered gets firstDials.
	firstRedial, slowRedial, firstDials = 125 * time.Millisecond, 4 * time.Second, 4

	longAgo = -24 * time.Hour
)

// Sizes and rates.
const (
	// pieceBytes is the most of a message that one packet carries.
	pieceBytes = meeting.MaxParcel - pieceHeader
	// windowBytes is how much of a link's messages may be on its way.
	windowBytes = 256 << 10
	// copyBacklog is how much may wait on a link before the room's copy holds back, so that play goes first.
	copyBacklog = 32 << 10
	// relayBytesPerSecond, for messages, is half of what a server allows a connection by default.
	relayBytesPerSecond = 128 << 10
	// leastRelayCost keeps small messages under its limit on packets too.
	leastRelayCost = 512
	// maxMessage leaves room for what a link puts around a room's largest.
	maxMessage = transport.MaxMessage + 16
	// maxCopy has room for the longest journal, with a record and its assets.
	maxCopy = 40 << 20
	// maxSignals and maxSignal bound the addresses that another device can have this one try.
	maxSignals, maxSignal = 64, 8 << 10
	// maxRefusal bounds the sentence with which a host can send a guest away, and maxView what it can say of the room.
	maxRefusal, maxView = 1 << 10, 1 << 20
	// maxKeys is what a beat can count, and maxSecret bounds a key and a replay's id.
	maxKeys, maxSecret = math.MaxUint8, 32
	// maxLinks leaves room for devices that have just gone.
	maxLinks = 4 * meeting.MaxDevices
	// maxPolls keeps a fast sender from holding up a step.
	maxPolls = 1024
)
