// Package cockpit turns what a guest does with a phone into an input for the racing game.
package cockpit
