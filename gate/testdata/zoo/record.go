package zoo

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Spec returns the match that the zoo's tests play.
func Spec(rules *core.Rules) (core.Spec, error) {
	return rules.NewSpec(1, 1, &Setup{Grip: []int32{100, 100}})
}

// Record plays that match on this build, and returns its replay file.
func Record(rules *core.Rules) ([]byte, error) {
	spec, err := Spec(rules)
	if err != nil {
		return nil, err
	}
	match, err := rules.Start(spec)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, match)
	if err != nil {
		return nil, err
	}
	frame := match.NewFrame()
	frame.Marks = core.AllPresent(spec.Seats)
	for !match.Over() {
		frame.Inputs[0] = byte(match.Tick() / 10)
		if err := match.Step(&frame); err != nil {
			return nil, err
		}
		if err := writer.Record(&frame, match); err != nil {
			return nil, err
		}
	}
	err = writer.Finish()
	return file.Bytes(), err
}
