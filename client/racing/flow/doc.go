// Package flow is what the racing game's pages do, apart from how they look: which page is due, the room or solo race
// that the tab is in, its settings, results and championship. It is plain Go over an online.Client, and is tested in
// virtual time. Package pages binds it to the document.
package flow
