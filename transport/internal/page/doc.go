// Package page tells a program in a browser what its server wrote into its page. Elsewhere there is no page.
package page
