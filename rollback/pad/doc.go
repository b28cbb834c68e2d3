// Package pad is the sending side of a controller that runs no rules, such as a phone. It knows no ticks: it sends
// its newest input and a count of each button's presses, and the host seals the newest and each press once. It
// imports neither the rules nor core, so a program that uses it stays small.
package pad
