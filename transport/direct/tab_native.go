//go:build !js

package direct

// mindTab has nothing to do outside a browser.
func mindTab(_, _ func()) (stop func()) { return func() {} }
