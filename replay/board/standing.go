package board

// DefaultRows and MaxRows are how many rows one answer has.
const DefaultRows, MaxRows = 10, 100

// Row is one player's best run.
type Row struct {
	// Place counts from one. Of two equal scores, the earlier is ahead.
	Place int `msgpack:"place" json:"place"`
	// Name is the player's own text. Show it as text.
	Name  string `msgpack:"name" json:"name"`
	Score int64  `msgpack:"score" json:"score"`
	// UnixTime is when the server took it, in seconds.
	UnixTime int64 `msgpack:"unix_time" json:"unix_time"`
	// Replay is the id of the run's replay, which lasts as long as the row.
	Replay string `msgpack:"replay" json:"replay"`
}

// Standing is a part of a board, as one player sees it.
type Standing struct {
	// Total counts the board's rows, of which Rows are those that were asked for.
	Total int   `msgpack:"total" json:"total"`
	Rows  []Row `msgpack:"rows" json:"rows"`
	// Own is the player's row, wherever it is, or nil.
	Own *Row `msgpack:"own" json:"-"`
	// WouldPlace is the place that the query's Score would take, and zero if it had none.
	WouldPlace int  `msgpack:"would_place" json:"-"`
	Closed     bool `msgpack:"closed" json:"closed"`
	// UnixTime is the server's, which says what day it is for a board that changes daily.
	UnixTime int64 `msgpack:"unix_time" json:"unix_time"`
}

// Query says which part of a board is wanted. The zero value is its top.
type Query struct {
	// Skip is how many rows to pass over, and Count how many to give.
	Skip  int `msgpack:"skip"`
	Count int `msgpack:"count"`
	// Score, if set, asks where such a score would stand. Nothing is kept of it.
	Score *int64 `msgpack:"score"`
}
