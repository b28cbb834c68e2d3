// Package trackmap draws a track from above as SVG, north up.
package trackmap
