// Package feel turns the feed about one racer into sound and vibration.
package feel
