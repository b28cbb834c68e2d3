// Package testgame is a cheap game for testing netcode. Its state depends on every bit of every frame.
package testgame
