package board

// Path is where a server has its boards, each under its name.
const Path = "/boards/"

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

// Request is what a client posts to a board, in msgpack.
type Request struct {
	Query Query `msgpack:"query"`
	// Credential is for a server that admits players. Key is the secret by which any other knows a player again.
	Credential string `msgpack:"credential"`
	Key        string `msgpack:"key"`
	// Replay, if set, is a run to publish under Name. Withdraw takes the player's row off.
	Replay   []byte `msgpack:"replay"`
	Name     string `msgpack:"name"`
	Withdraw bool   `msgpack:"withdraw"`
}

// MinKeyLength keeps a Key from being guessed.
const MinKeyLength = 20

// Answer is a server's to a Request. A failure that may pass is an HTTP error instead.
type Answer struct {
	Standing Standing `msgpack:"standing"`
	// Refusal is a sentence that says why the request will never be carried out.
	Refusal string `msgpack:"refusal"`
}
