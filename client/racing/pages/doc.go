// Package pages is the game in a browser. It binds a [flow.Flow] to the HTML of package web, which lies over the
// canvas: Title, Room, Race, Results, the championship and the replay theatre.
//
// Each page has one file, which binds its controls once and refills it when it has changed. What a control does is
// in package flow.
package pages
