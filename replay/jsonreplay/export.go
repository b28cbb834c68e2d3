package jsonreplay

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Setup returns a match's setup as one line of JSON.
func Setup(rules *core.Rules, spec core.Spec) ([]byte, error) {
	setup, err := rules.DecodeSetup(spec)
	if err != nil {
		return nil, err
	}
	return json.Marshal(setup, json.Deterministic(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
}

// Export writes a replay as JSON, with one line for each stretch in which a seat's input stays the same. It
// gives up once that passes [MaxBytes], as a small file can.
func Export(rules *core.Rules, parsed *replay.Replay) ([]byte, error) {
	return exportWithin(rules, parsed, MaxBytes)
}

func exportWithin(rules *core.Rules, parsed *replay.Replay, limit int) ([]byte, error) {
	match, err := parsed.StartMatch(rules)
	if err != nil {
		return nil, err
	}
	spec := parsed.Spec
	setup, err := Setup(rules, spec)
	if err != nil {
		return nil, err
	}
	seats, commands, err := exportFrames(parsed, match.InputLayout(), limit)
	if err != nil {
		return nil, err
	}
	// The seed is a string because many JSON tools round numbers above 2^53.
	out := fmt.Appendf(nil, "{\n  \"game\": %s,\n  \"revision\": %d,\n  \"seed\": \"%d\",\n  \"setup\": %s,\n",
		quote(spec.Game), spec.Revision, spec.Seed, setup)
	var seatList, assets list
	for seat, segments := range seats {
		seatList.add("    ", "{")
		if seat < len(spec.Names) && spec.Names[seat] != "" {
			seatList = fmt.Appendf(seatList, `"name": %s, `, quote(spec.Names[seat]))
		}
		seatList = fmt.Appendf(seatList, `"segments": %s}`, segments.close("    "))
	}
	out = fmt.Appendf(out, `  "seats": %s`, seatList.close("  "))
	if len(commands) > 0 {
		out = fmt.Appendf(out, ",\n  \"commands\": %s", commands.close("  "))
	}
	for _, asset := range spec.Assets {
		assets.add("    ", `"`+base64.StdEncoding.EncodeToString(asset)+`"`)
	}
	if len(assets) > 0 {
		out = fmt.Appendf(out, ",\n  \"assets\": %s", assets.close("  "))
	}
	return append(out, "\n}\n"...), nil
}

// list is the inside of a JSON array with an element on each line.
type list []byte

func (l *list) add(indent, element string) {
	if len(*l) > 0 {
		*l = append(*l, ',')
	}
	*l = append(append(append(*l, '\n'), indent...), element...)
}

func (l list) close(indent string) []byte {
	if len(l) == 0 {
		return []byte("[]")
	}
	return fmt.Appendf(nil, "[%s\n%s]", []byte(l), indent)
}

func quote(text string) []byte {
	// The only error is for invalid UTF-8, which has been replaced.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

func exportFrames(parsed *replay.Replay, layout *core.InputLayout, limit int) (seats []list, commands list, err error) {
	seats = make([]list, parsed.Spec.Seats)
	open := make([]segment, len(seats))
	frames := parsed.Frames()
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return nil, nil, err
		}
		size := len(commands)
		for seat := range seats {
			size += len(seats[seat])
			mark, input := frame.Marks.Of(seat), frame.Inputs[seat*layout.Size:][:layout.Size]
			if now := &open[seat]; now.mark != mark || !bytes.Equal(now.input[:layout.Size], input) {
				now.export(&seats[seat], layout)
				*now = segment{mark: mark}
				copy(now.input[:], input)
			}
			open[seat].ticks++
		}
		if size > limit {
			return nil, nil, errTooLarge
		}
		for _, command := range frame.Commands {
			commands.add("    ", fmt.Sprintf(`{"tick": %d, "seat": %d, "data": "%s"}`,
				tick, command.Seat, base64.StdEncoding.EncodeToString(command.Data)))
		}
	}
	for seat := range seats {
		open[seat].export(&seats[seat], layout)
	}
	return seats, commands, nil
}

// segment is a stretch of ticks in which a seat's mark and input stay the same.
type segment struct {
	ticks core.Tick
	mark  core.Mark
	input core.PackedInput
}

func (s *segment) export(to *list, layout *core.InputLayout) {
	if s.ticks == 0 {
		return
	}
	if s.mark != core.Present {
		to.add("      ", fmt.Sprintf(`{"ticks": %d, "mark": "%s"}`, s.ticks, s.mark))
		return
	}
	to.add("      ", fmt.Sprintf(`{"ticks": %d, "input": {`, s.ticks))
	packed, separator := s.input[:], ""
	for _, field := range layout.Fields {
		*to = append(*to, separator+`"`+field.Name+`": `+field.Format(packed)...)
		packed, separator = packed[field.Size:], ", "
	}
	*to = append(*to, "}}"...)
}
