//go:build !unix

package tools

import "os"

// drainSignal gives nothing, since there is no signal to spare.
func drainSignal() (requests chan os.Signal, forget func()) { return nil, func() {} }
