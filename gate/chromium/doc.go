// Package chromium finds a Chromium browser and gives the flags that run it
// without a screen, a GPU or a network beyond loopback. The gate's browser
// target uses it, and so can a game's own browser tests.
package chromium
