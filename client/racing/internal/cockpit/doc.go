// Package cockpit is the controls on a touch screen, for a phone that is a pad and for one that runs the game.
package cockpit
