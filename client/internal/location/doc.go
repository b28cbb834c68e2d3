// Package location lets a program think in its server's paths, such as /r/CODE?watch, wherever its page is.
//
// A page that the pages command wrote for another host lies in some folder there, and that host knows nothing of rooms.
// So such a page keeps its place in its query:
//
//	/?solo             index.html?solo
//	/r/CODE?watch      index.html?room=CODE&watch
//	/w/ID?tick=60      index.html?replay=ID&tick=60
//	/pad/CODE?screen=1 pad.html?room=CODE&screen=1
package location
