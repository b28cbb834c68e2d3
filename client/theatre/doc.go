// Package theatre plays any game's replay as a viewer wants it: at any speed, in either direction and from any
// moment. A [Theatre] verifies the file, and finds the moments worth seeing, a little ahead of the viewer.
package theatre
