package replay

import "github.com/retick/retick/core"

const (
	// FormatVersion is the version of the file format that this build writes, and the newest that it reads.
	FormatVersion = 1
	// MaxFileBytes is the largest replay. An hour of eight analog sticks takes about one megabyte.
	MaxFileBytes = 256 << 20
	// MaxTicks is the longest replay: 77 hours at 60 ticks a second.
	MaxTicks = 1 << 24

	// maxKeyframeBytes bounds what a [Player] keeps for seeking, however long the replay.
	maxKeyframeBytes = 16_000_000
	// maxFrameCommands is as many as the netcode can carry. It bounds the work that one tick of a file can ask for.
	maxFrameCommands = 255
	// maxHeaderBytes is room for the largest spec.
	maxHeaderBytes = core.MaxAssetBytes + core.MaxSetupBytes + 64<<10
	// maxChunkRowBytes and maxChunkTicks bound a chunk's decoded frames, and so the cost of a seek.
	maxChunkRowBytes = 1 << 20
	maxChunkTicks    = 1 << 13
	// A chunk ends once its commands pass chunkCommandBytes, and its last frame brings less than that again.
	chunkCommandBytes = 1 << 20
	// maxChunkBodyBytes is room for a chunk in which every byte changes on every tick.
	maxChunkBodyBytes = 2*maxChunkRowBytes + 2*chunkCommandBytes + 64<<10
)
