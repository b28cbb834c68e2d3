// Package input is what a driver sends each tick. It imports nothing, so a
// controller can use it without carrying the rules.
package input
