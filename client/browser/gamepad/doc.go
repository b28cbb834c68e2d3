// Package gamepad reads gamepads, wheels and pedals, whether or not the browser knows their layout.
//
// Read gives a [State] for each device. A [Control] is one button or one stretch of an axis, a [Learner] finds the one
// that a player moves, and [Menus] turns controls into commands, with which Navigate works a page. All but Read and
// Navigate is plain Go, so a desktop program or a test can fill in states of its own.
package gamepad
