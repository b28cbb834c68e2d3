// Package pages is the game in a browser. It drives the HTML of package web, which lies over the
// canvas: Title, Room, Race, Results and the replay theatre.
//
// Which page shows is never stored: it follows from the room's phase and from whether a replay is
// open. Each page has one file, which binds its controls once and refills it when it has changed.
package pages
