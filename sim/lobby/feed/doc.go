// Package feed is what a phone is told about its own racer, twelve times a
// second, to make sound and vibration from. It links none of the rules.
package feed
