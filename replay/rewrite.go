package replay

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/retick/retick/core"
)

// WithBuild returns a file or a journal that names another build. It is for a build that has rerun it and goes on with it.
func WithBuild(data []byte, build string) ([]byte, error) {
	parsed, err := parse(data, true)
	if err != nil || parsed.Spec.Build == build {
		return data, err
	}
	parsed.Spec.Build = build
	var out bytes.Buffer
	err = newWriter(&out, &parsed.Header, nil).writeHeader(&parsed.Header)
	_, _, rest, _ := readSection(data[preambleSize:]) // It has been parsed.
	return append(out.Bytes(), rest...), err
}

// Conclude ends a journal without the rules that made it, and returns the file and its parsed form. It drops the frames
// after the last checksum, since nothing could vouch for those.
func Conclude(journal []byte) ([]byte, *Replay, error) {
	parsed, err := parse(journal, true)
	if err != nil || parsed.Complete {
		return journal, parsed, err
	}
	var out bytes.Buffer
	w, last := newWriter(&out, &parsed.Header, nil), parsed.LastChecksum()
	if err := parsed.copyTo(w, last.Tick); err != nil {
		return nil, nil, err
	}
	if err := w.finish(last.Sum); err != nil {
		return nil, nil, err
	}
	parsed, err = Parse(out.Bytes())
	return out.Bytes(), parsed, err
}

// Rerecord runs a replay's frames under the newest revision of other rules, and returns what they record, as a journal
// that names a build. It stops where they end the match, and has an end mark if the old one has. If the input's
// fields have changed they go by name, and a new one is zero.
func Rerecord(rules *core.Rules, old *Replay, build string) ([]byte, error) {
	spec := old.Spec
	setup, err := rules.DecodeSetup(spec)
	if refused := rules.CanRun(spec.Game, spec.Revision); refused != nil {
		return nil, refused
	} else if err != nil {
		return nil, err
	}
	if spec, err = rules.NewSpec(spec.Seed, spec.Seats, setup, spec.Assets...); err != nil {
		return nil, err
	}
	spec.Names, spec.Speed, spec.Build = old.Spec.Names, old.Spec.Speed, build
	match, err := rules.Start(spec)
	if err != nil {
		return nil, err
	}
	var journal bytes.Buffer
	writer, err := NewWriter(&journal, match)
	if err != nil {
		return nil, err
	}
	frames, frame, layout := old.Frames(), match.NewFrame(), match.InputLayout()
	moves, oldSize := inputMoves(old.Input, layout.Fields), old.inputSize()
	for match.Tick() < old.Ticks && !match.Over() {
		recorded, err := frames.At(match.Tick())
		if err != nil {
			return nil, err
		}
		frame.Marks, frame.Commands = recorded.Marks, recorded.Commands
		for seat := range spec.Seats {
			for _, move := range moves {
				move.apply(frame.Inputs[seat*layout.Size:], recorded.Inputs[seat*oldSize:])
			}
		}
		if err := match.Step(&frame); err != nil {
			return nil, err
		}
		if err := writer.Record(&frame, match); err != nil {
			return nil, err
		}
	}
	if old.Complete {
		err = writer.Finish()
	} else {
		err = writer.Flush()
	}
	return journal.Bytes(), err
}

// inputMove carries one field from an old packed input to a new one.
type inputMove struct {
	from, to         core.InputField
	fromByte, toByte int
}

// inputMoves pairs fields by name. A field whose name is new takes the place of one like it whose name has gone.
func inputMoves(old, present []core.InputField) (moves []inputMove) {
	find := func(fields []core.InputField, name string) int {
		return slices.IndexFunc(fields, func(field core.InputField) bool { return field.Name == name })
	}
	offset := func(before []core.InputField) int { return (&Header{Input: before}).inputSize() }
	for i, field := range present {
		from := find(old, field.Name)
		if from < 0 && len(old) == len(present) && sameButName(old[i], field) && find(present, old[i].Name) < 0 {
			from = i
		}
		if from >= 0 {
			moves = append(moves, inputMove{old[from], field, offset(old[:from]), offset(present[:i])})
		}
	}
	return moves
}

func (m inputMove) apply(to, from []byte) {
	var wide [8]byte
	value := from[m.fromByte:][:m.from.Size]
	if m.from.Signed && int8(value[len(value)-1]) < 0 {
		binary.LittleEndian.PutUint64(wide[:], ^uint64(0))
	}
	copy(wide[:], value)
	if m.to.Bool && wide != [8]byte{} {
		wide = [8]byte{1}
	}
	copy(to[m.toByte:][:m.to.Size], wide[:])
}
