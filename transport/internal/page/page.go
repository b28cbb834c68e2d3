//go:build !js

package page

// Build names the build that this program is, or is empty if that is not known.
func Build() string { return "" }

// Watching reports whether the page comes from the author's loop, which changes the rules under it.
func Watching() bool { return false }

// Reload loads the page again, if its server may have another build for it, and reports whether it will.
func Reload() bool { return false }
