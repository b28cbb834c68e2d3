package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// slackBytes is how much of each kind of thing that its match does not need an upload may carry.
const slackBytes = 16 << 10

var errPadded = errors.New("it is padded")

// checkUpload verifies a stranger's replay, and keeps the store from being used for anything else. It returns a
// smaller file of the same replay if the sender's wastes bytes.
func checkUpload(rules *core.Rules, data []byte, progress func(done, total core.Tick) error) (smaller []byte, err error) {
	summary, err := replay.Verify(rules, data, replay.Limits{Progress: progress})
	if err != nil || len(data) <= slackBytes {
		return nil, err
	}
	// A field may be renamed, so verifying does not look at names.
	names := 0
	for _, field := range summary.Input {
		names += len(field.Name)
	}
	if names > slackBytes {
		return nil, fmt.Errorf("%w with %d KiB of names for its input's fields", errPadded, names>>10)
	}
	unused, err := unusedAssetBytes(rules, summary.Replay, progress)
	if err != nil {
		return nil, err
	}
	if unused > slackBytes {
		return nil, fmt.Errorf("%w with %d KiB of assets that its match does not use", errPadded, unused>>10)
	}
	if smaller, err = replay.Compact(data); len(data)-len(smaller) <= slackBytes {
		smaller = nil
	}
	return smaller, err
}

// unusedAssetBytes counts the assets that the setup does not name, and without which the replay reruns as well.
func unusedAssetBytes(rules *core.Rules, whole *replay.Replay, progress func(done, total core.Tick) error) (unused int, err error) {
	assets := whole.Spec.Assets
	for i := len(assets) - 1; i >= 0 && unused <= slackBytes; i-- {
		asset, id := assets[i], core.AssetIDOf(assets[i])
		_, repeated := assets[:i].Get(id)
		if !repeated && bytes.Contains(whole.Spec.Setup, id[:]) {
			continue
		}
		without := *whole
		without.Spec.Assets = slices.Clone(assets)
		// The others keep their places, for rules that go by position.
		without.Spec.Assets[i] = nil
		player, mismatch := replay.NewPlayer(rules, &without)
		for mismatch == nil {
			if mismatch = player.Step(); player.Match().AtChecksum() {
				if err := progress(player.Match().Tick(), whole.Ticks); err != nil {
					return 0, err
				}
			}
		}
		if errors.Is(mismatch, io.EOF) && player != nil && player.Done() {
			unused += len(asset)
		}
	}
	return unused, nil
}

// checkCommands refuses an upload that is padded with commands which no room would have sealed.
func checkCommands(data []byte, accept func([]byte) bool) error {
	if accept == nil || len(data) <= slackBytes {
		return nil
	}
	parsed, err := replay.Parse(data)
	if err != nil {
		return err
	}
	frames, foreign := parsed.Frames(), 0
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return err
		}
		for _, command := range frame.Commands {
			if !accept(command.Data) {
				foreign += len(command.Data)
			}
		}
		if foreign > slackBytes {
			return fmt.Errorf("%w with commands that the game does not accept", errPadded)
		}
	}
	return nil
}
