// Package pad is the sending side of a controller that runs no rules, such as a phone. It knows no ticks: it sends
// its newest input and a count of each button's presses, and the host seals the newest and each press once.
// Commands go beside the input, as messages. It links no rules, so a program that uses it stays small.
package pad
