//go:build !js

package direct

// keepAwake has nothing to do where timers keep their time.
func keepAwake(func()) (stop func()) { return func() {} }
