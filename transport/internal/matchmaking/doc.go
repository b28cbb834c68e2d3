// Package matchmaking is the server's side of package quick. As with a room, its [Queue] starts no goroutine and reads no
// clock.
package matchmaking
