// Package awake keeps a device's screen on while nobody touches it, as a party screen or a tilted phone needs.
package awake
