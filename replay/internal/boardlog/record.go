// Package boardlog is the lines of a board's log, and which of them a board can do without.
package boardlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
)

// Record is one line of a log: its CRC-32 in eight hex digits, a space, and this as JSON. A player's newest record is
// the one that counts, wherever it stands in the log, so a store may add a line again at any time.
type Record struct {
	Player string `json:"player"`
	// Millis is in Unix time, and above that of the player's last record.
	Millis int64 `json:"millis"`
	// Replay is empty in a withdrawal, and in what is left of an earlier run.
	Replay       string `json:"replay,omitempty"`
	Name         string `json:"name,omitempty"`
	Score        int64  `json:"score,omitempty"`
	HighestFirst bool   `json:"highest_first,omitempty"`
	// Inputs are a hash. Only the first player to send them may do so again, and nobody if the operator has Barred them.
	Inputs string `json:"inputs,omitempty"`
	Barred bool   `json:"barred,omitempty"`
}

// IsRow reports whether a record, which may be nil, is a run that a board can show.
func (r *Record) IsRow() bool { return r != nil && r.Replay != "" }

// AppendLine adds the record to some lines.
func (r *Record) AppendLine(lines []byte) []byte {
	text, _ := json.Marshal(r) // It is plain data.
	return fmt.Appendf(lines, "%08x %s\n", crc32.ChecksumIEEE(text), text)
}

// ParseLine returns nil for a line that is damaged or was cut short.
func ParseLine(line []byte) *Record {
	check, text, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	sum, err := strconv.ParseUint(string(check), 16, 32)
	var r Record
	if err != nil || uint32(sum) != crc32.ChecksumIEEE(text) || json.Unmarshal(text, &r) != nil || r.Player == "" {
		return nil
	}
	return &r
}
