// Package netsim runs a host and its sessions over a simulated network in virtual time, so that a test of an hour
// on a bad connection takes a second and one seed repeats it exactly.
//
// A [Network] has latency, jitter, loss in bursts, reordering, duplication, one-way outages, drifting clocks and
// frozen processes. A [Link] is one direction of one connection, and works on its own too: put one in front of a
// real connection to feel a worse one.
package netsim
