package cli

import (
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// InFile puts a file's name before an error, if there is one.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ReadReplay reads and parses a replay file.
func ReadReplay(path string) (*replay.Replay, error) {
	data, err := replay.ReadFile(path)
	if err != nil {
		return nil, InFile(path, err)
	}
	parsed, err := replay.Parse(data)
	return parsed, InFile(path, err)
}

// PlayReplay returns a player at the start of a replay file.
func PlayReplay(rules *core.Rules, path string) (*replay.Player, error) {
	parsed, err := ReadReplay(path)
	if err != nil {
		return nil, err
	}
	player, err := replay.NewPlayer(rules, parsed)
	return player, InFile(path, err)
}
