package ranking

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strconv"
)

// record is one line of a log: its CRC-32 in eight hex digits, a space, and this as JSON. A player's newest record is
// the one that counts, wherever it stands in the log, so a store may add a lost line again at any time.
type record struct {
	Player string `json:"player"`
	// Millis is in Unix time, and above that of the player's last record.
	Millis int64 `json:"millis"`
	// Replay is empty in a withdrawal.
	Replay       string `json:"replay,omitempty"`
	Name         string `json:"name,omitempty"`
	Score        int64  `json:"score,omitempty"`
	HighestFirst bool   `json:"highest_first,omitempty"`
	// Inputs in a withdrawal are the operator's, and nobody may publish them again.
	Inputs string `json:"inputs,omitempty"`
}

func (r *record) isRow() bool { return r != nil && r.Replay != "" }

// rank is lower for a better score.
func (r *record) rank() int64 {
	if r.HighestFirst {
		return ^r.Score
	}
	return r.Score
}

func inOrder(a, b *record) int {
	if order := cmp.Compare(a.rank(), b.rank()); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Millis, b.Millis), cmp.Compare(a.Player, b.Player))
}

func (r *record) appendLine(lines []byte) []byte {
	text, _ := json.Marshal(r) // It is plain data.
	return fmt.Appendf(lines, "%08x %s\n", crc32.ChecksumIEEE(text), text)
}

// parseLine returns nil for a line that is damaged or was cut short.
func parseLine(line []byte) *record {
	check, text, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	sum, err := strconv.ParseUint(string(check), 16, 32)
	var r record
	if err != nil || uint32(sum) != crc32.ChecksumIEEE(text) || json.Unmarshal(text, &r) != nil || r.Player == "" {
		return nil
	}
	return &r
}
