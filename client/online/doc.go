// Package online is the whole of a game's client but its controls and its drawing. A [Client] follows a link: a
// server's home makes a room, /r/CODE joins one, /r/CODE?watch spectates and /w/ID plays a replay. It also plays solo,
// with the same lobby. It dials as the platform allows, keeps time, and in a browser comes through reloads and hidden
// tabs.
//
// It knows no engine and draws no page. Package web adds the default pages to it.
package online
