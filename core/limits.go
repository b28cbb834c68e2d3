package core

const (
	// MaxSeats is the most seats in a match: one bit each in a [Marks].
	MaxSeats = 32
	// MaxInputBytes bounds one seat's packed input. Anything larger belongs in a command.
	MaxInputBytes = 32
	// MaxCommandBytes keeps a command well within one datagram.
	MaxCommandBytes = 512
	// MaxSetupBytes bounds the encoded setup. Bulk data belongs in an asset.
	MaxSetupBytes = 64 << 10
	// MaxAssets and MaxAssetBytes bound the number and the total size of a match's assets, which every player
	// downloads on joining.
	MaxAssets     = 16
	MaxAssetBytes = 8 << 20
	// MaxNameBytes bounds the name of a game or of a seat.
	MaxNameBytes = 256
	// MaxTickRate is the most ticks a second.
	MaxTickRate = 1000

	// DefaultTickRate is the ticks a second of a game that names none.
	DefaultTickRate = 60
	// ChecksumInterval is the number of ticks between checksums.
	ChecksumInterval = 60
)
