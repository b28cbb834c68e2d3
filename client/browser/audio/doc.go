// Package audio keeps a page's sound going, whichever library makes it. It starts the sound at the player's first
// touch, key or gamepad button, brings it back after a lock or a call, and plays it whatever an iPhone's ringer switch says.
package audio
