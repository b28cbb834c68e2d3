// Package touch follows fingers on a page's on-screen controls.
package touch
