package jsonreplay

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strconv"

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
	// The lists can be very large, so they are copied once.
	parts := [][]byte{append(out, `  "seats": [`...)}
	for seat := range seats {
		opening := []byte(",\n    {")
		if seat == 0 {
			opening = opening[1:]
		}
		if seat < len(spec.Names) && spec.Names[seat] != "" {
			opening = fmt.Appendf(opening, `"name": %s, `, quote(spec.Names[seat]))
		}
		parts = append(seats[seat].appendTo(parts, string(opening)+`"segments": `, "    "), []byte("}"))
	}
	parts = append(parts, []byte("\n  ]"))
	if commands.Len() > 0 {
		parts = commands.appendTo(parts, ",\n  \"commands\": ", "  ")
	}
	var assets list
	for _, asset := range spec.Assets {
		assets.Write(fmt.Appendf(assets.next("    "), `"%s"`, base64.StdEncoding.EncodeToString(asset)))
	}
	if assets.Len() > 0 {
		parts = assets.appendTo(parts, ",\n  \"assets\": ", "  ")
	}
	text := bytes.Join(append(parts, []byte("\n}\n")), nil)
	if len(text) > limit {
		return nil, errTooLarge
	}
	return text, nil
}

// list is the inside of a JSON array with an element on each line.
type list struct{ bytes.Buffer }

// next returns the start of a line, for the caller to append an element to and write.
func (l *list) next(indent string) []byte {
	line := l.AvailableBuffer()
	if l.Len() > 0 {
		line = append(line, ',')
	}
	return append(append(line, '\n'), indent...)
}

// appendTo adds some text and then the array to the parts of a document.
func (l *list) appendTo(parts [][]byte, before, indent string) [][]byte {
	if l.Len() == 0 {
		return append(parts, []byte(before+"[]"))
	}
	return append(parts, []byte(before+"["), l.Bytes(), []byte("\n"+indent+"]"))
}

func quote(text string) []byte {
	// The only error is for invalid UTF-8, which has been replaced.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

func exportFrames(parsed *replay.Replay, layout *core.InputLayout, limit int) (seats []list, commands *list, err error) {
	seats, commands = make([]list, parsed.Spec.Seats), new(list)
	open := make([]segment, len(seats))
	frames := parsed.Frames()
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return nil, nil, err
		}
		size := commands.Len()
		for seat := range seats {
			size += seats[seat].Len()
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
			commands.Write(fmt.Appendf(commands.next("    "), `{"tick": %d, "seat": %d, "data": "%s"}`,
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
	line := strconv.AppendInt(append(to.next("      "), `{"ticks": `...), int64(s.ticks), 10)
	if s.mark != core.Present {
		to.Write(fmt.Appendf(line, `, "mark": "%s"}`, s.mark))
		return
	}
	line = append(line, `, "input": {`...)
	packed := s.input[:]
	for i, field := range layout.Fields {
		if i > 0 {
			line = append(line, ", "...)
		}
		line = append(append(append(append(line, '"'), field.Name...), `": `...), field.Format(packed)...)
		packed = packed[field.Size:]
	}
	to.Write(append(line, "}}"...))
}
