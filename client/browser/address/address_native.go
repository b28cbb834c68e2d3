//go:build !js

package address

// File returns the URL of one of the pages' files. It is of this page's own build, whatever has been deployed since.
func File(name string) string { return "/" + name }
