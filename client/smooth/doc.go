// Package smooth draws a match between its ticks. A [Shot] is what one drawn frame shows, whether it comes from a
// room, a replay or a kill-cam. A [Tracker] turns shots into positions that move evenly at any refresh rate, and that
// glide to their right place when a rewind has moved them.
package smooth
