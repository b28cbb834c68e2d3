package work

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// SlackBytes is how much of each kind of thing that its match does not need an upload may carry.
const SlackBytes = 16 << 10

// ErrPadded refuses an upload that carries more than that.
var ErrPadded = errors.New("it is padded")

// checkUpload verifies a stranger's replay, and keeps the store from being used for anything else. It returns a
// smaller file of the same replay if the sender's wastes bytes.
func checkUpload(rules *core.Rules, data []byte, progress func(done, total core.Tick) error) (smaller []byte, err error) {
	summary, err := replay.Verify(rules, data, replay.Limits{Progress: progress})
	if err != nil || len(data) <= SlackBytes {
		return nil, err
	}
	// A field may be renamed, so verifying does not look at names.
	names := 0
	for _, field := range summary.Input {
		names += len(field.Name)
	}
	if names > SlackBytes {
		return nil, fmt.Errorf("%w with %d KiB of names for its input's fields", ErrPadded, names>>10)
	}
	unused, err := unusedAssetBytes(rules, summary.Replay, progress)
	if err != nil {
		return nil, err
	}
	if unused > SlackBytes {
		return nil, fmt.Errorf("%w with %d KiB of assets that its match does not use", ErrPadded, unused>>10)
	}
	if smaller, err = replay.Compact(data); len(data)-len(smaller) <= SlackBytes {
		smaller = nil
	}
	return smaller, err
}

// unusedAssetBytes counts the assets that the setup does not name, and without which the replay reruns as well.
func unusedAssetBytes(rules *core.Rules, whole *replay.Replay, progress func(done, total core.Tick) error) (unused int, err error) {
	assets := whole.Spec.Assets
	for i := len(assets) - 1; i >= 0 && unused <= SlackBytes; i-- {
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
