// Package championship is one player's season against the named field: its save file, the check that each replay in
// the file is the session that it claims to be, and its place in a browser's storage. The file holds no results. They
// come from rerunning its replays.
package championship
