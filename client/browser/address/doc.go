// Package address makes a page's links, whether the page came from the game's server or from another host.
package address
