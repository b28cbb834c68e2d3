// Package web gives a game its pages: title, room, match, results, theatre and the network overlay. They lie over the
// game's own drawing. [Open] is online.Open with them.
//
// A game restyles them with a game.css among its server's pages, and replaces any of them through [Options.Pages].
// Each is a plain function that returns a [ui.Node], so a test can play through a [Site] with no browser.
package web
