package server

import (
	"cmp"
	"time"

	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/room"
)

// Limits are all that a server holds its users to. A zero field takes its
// value from [DefaultLimits]. An address is one IPv4 address or an IPv6 /64,
// and its limits leave room for a school or a party behind one router. An
// allowance for a minute, an hour or a day may be spent at once.
type Limits struct {
	Rooms, RoomsPerAddress int
	// Connections counts those to rooms. Sockets of any kind are capped at four times as many.
	Connections, ConnectionsPerAddress int
	// RequestsPerMinute is for HTTP requests of any kind from an address.
	RequestsPerMinute int
	// JoinsPerMinute is for attempts to make or join a room from an address.
	JoinsPerMinute int
	// Queued is how many devices may wait for a quick match, and SearchesPerMinute how often an address may ask for one.
	Queued, SearchesPerMinute int
	// WrongCodesPerMinute keeps an address from finding rooms by trying codes. An IPv6 /48 has ten times as many.
	WrongCodesPerMinute int

	// MessageBytes must leave room for Room.AssetBytes.
	MessageBytes int
	// PacketsPerSecond and BytesPerSecond are what one connection may send.
	PacketsPerSecond, BytesPerSecond int
	// BufferMiB bounds the memory for downloads of replays, and for large messages that slow peers have yet to finish.
	BufferMiB, BufferMiBPerAddress int
	// HandshakeTime is for TLS, a request's headers or a WebTransport session to arrive.
	HandshakeTime time.Duration
	// IdleTime is how long a connection may be silent.
	IdleTime time.Duration

	UploadBytes int
	// UploadsPerHour is for each address.
	UploadsPerHour int
	// VerifyTime is the work that checking one upload may take.
	VerifyTime time.Duration
	// StoreBytes is the store's size. Uploads stop at four fifths of it, so that
	// they cannot crowd out matches, and matches go unrecorded once it is full.
	StoreBytes int64
	// StoredBytesPerDay is what an address may add to the store, by uploads and by the matches of rooms that it opened.
	StoredBytesPerDay int64

	// Saves is how many saved matches the store holds, and SaveTime how long one lasts after it was saved or opened.
	Saves    int
	SaveTime time.Duration

	// ContestTime is how long a cluster holds back the result of a recovered match that half of its players or more did not
	// come back to. They may have played on, on a server that is cut off.
	ContestTime time.Duration

	// StepTime is how long the game's code may keep a room waiting, after which the room is ended.
	StepTime time.Duration
	// Room holds the limits within a room, such as a match's length.
	Room room.Limits
}

// DefaultLimits suit a small machine that is open to the world.
func DefaultLimits() Limits { return Limits{}.withDefaults() }

func (l Limits) withDefaults() Limits {
	return Limits{
		Rooms:                 cmp.Or(l.Rooms, 2000),
		RoomsPerAddress:       cmp.Or(l.RoomsPerAddress, 64),
		Connections:           cmp.Or(l.Connections, 8000),
		ConnectionsPerAddress: cmp.Or(l.ConnectionsPerAddress, 256),
		RequestsPerMinute:     cmp.Or(l.RequestsPerMinute, 6000),
		JoinsPerMinute:        cmp.Or(l.JoinsPerMinute, 1200),
		Queued:                cmp.Or(l.Queued, 5000),
		SearchesPerMinute:     cmp.Or(l.SearchesPerMinute, 120),
		WrongCodesPerMinute:   cmp.Or(l.WrongCodesPerMinute, 60),
		MessageBytes:          cmp.Or(l.MessageBytes, 3<<20),
		PacketsPerSecond:      cmp.Or(l.PacketsPerSecond, 1000),
		BytesPerSecond:        cmp.Or(l.BytesPerSecond, 256<<10),
		BufferMiB:             cmp.Or(l.BufferMiB, 1024),
		BufferMiBPerAddress:   cmp.Or(l.BufferMiBPerAddress, 256),
		StoredBytesPerDay:     cmp.Or(l.StoredBytesPerDay, 1<<30),
		HandshakeTime:         cmp.Or(l.HandshakeTime, 10*time.Second),
		IdleTime:              cmp.Or(l.IdleTime, 20*time.Second),
		UploadBytes:           cmp.Or(l.UploadBytes, 8<<20),
		UploadsPerHour:        cmp.Or(l.UploadsPerHour, 120),
		VerifyTime:            cmp.Or(l.VerifyTime, 10*time.Second),
		StoreBytes:            cmp.Or(l.StoreBytes, 10<<30),
		Saves:                 cmp.Or(l.Saves, 10_000),
		SaveTime:              cmp.Or(l.SaveTime, 90*24*time.Hour),
		ContestTime:           cmp.Or(l.ContestTime, time.Hour),
		StepTime:              cmp.Or(l.StepTime, 10*time.Second),
		Room:                  l.Room.WithDefaults(),
	}
}

func (l Limits) connection() netconn.Limits {
	return netconn.Limits{MessageBytes: l.MessageBytes, PacketsPerSecond: l.PacketsPerSecond, BytesPerSecond: l.BytesPerSecond, Silence: l.IdleTime}
}

func (l Limits) uploadStoreBytes() int64 { return l.StoreBytes / 5 * 4 }

// Bounds that no operator has had a reason to change.
const (
	// socketsPerConnection allows for the several that a browser opens to load a page.
	socketsPerConnection = 4
	// Uploads wait in memory for their turn to be verified.
	uploadsAtOnce, uploadsAtOncePerAddress = 32, 4
	// networksPerSite is how many addresses' worth of wrong codes an IPv6 /48 may try.
	networksPerSite = 10
	// readsAtOnce is for replays on their way from the store, whose size is not yet known.
	readsAtOnce = 8
	// waitingReports is how many of the rooms' troubles may wait for a slow log.
	waitingReports = 1024
	maxHeaderBytes = 16 << 10
	// readTime and writeTime let a slow phone send an upload and fetch the game.
	readTime, writeTime = 2 * time.Minute, 10 * time.Minute
	// storeTime is how long one piece of work for the store may take.
	storeTime = 10 * time.Second
	// lookupTime is shorter than a client's wait for /connect.
	lookupTime = 4 * time.Second
	// stopTime is how long a server that is stopping waits for its rooms to be saved.
	stopTime = 15 * time.Second
	// previewPatience is how long a page waits for its preview before it goes without.
	previewPatience = 2 * time.Second
	// previewTime is how long a preview may take, and a request for its picture may wait.
	previewTime = time.Minute
	// longPreviewTicks is nine minutes at the usual rate.
	longPreviewTicks               = 1 << 15
	cachedPreviews, queuedPreviews = 128, 64
)
