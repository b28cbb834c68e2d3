package view

// In a browser Ebitengine runs each frame in a new goroutine, whose stack would be grown, by copying, twice in every
// frame. The runtime starts a goroutine with the average stack that it last saw in use, so one sleeper with a deep
// stack spares all that.
func init() {
	go func() {
		var ballast [120 << 10]byte
		sleepOver(ballast[:])
	}()
}

//go:noinline
func sleepOver([]byte) { select {} }
