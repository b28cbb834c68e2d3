// Package server puts any Retick game on the internet: its pages, its rooms
// over WebTransport and WebSocket, and its replays. Rooms are kept in a
// [store.Store], so they outlive the process. The serve command calls this
// package, and a game needs it only for a main of its own.
//
//	/, /r/CODE, /w/ID   the pages' index.html
//	/pad/CODE           the pages' pad.html
//	/replays/ID.rtk     a replay; POST /replays uploads one
//	/previews/ID.png    the picture with which its link unfurls
//	/qr/PATH            a QR code, in SVG, of a link above, query and all
//	/builds/BUILD/NAME  a file of a build that is kept
//	/connect, /play     what a transport.Dial uses
//	/healthz, /readyz   for a supervisor and a load balancer
//	anything else       a file of the pages
package server
