package jsonreplay

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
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

// Export returns what [Write] writes.
func Export(rules *core.Rules, parsed *replay.Replay) ([]byte, error) {
	var text bytes.Buffer
	if err := Write(&text, rules, parsed); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// Write streams a replay as JSON, with one line for each stretch in which a seat's input stays the same. It gives up
// once that passes [MaxBytes], as a small file can.
func Write(w io.Writer, rules *core.Rules, parsed *replay.Replay) error {
	return writeWithin(w, rules, parsed, MaxBytes)
}

func writeWithin(w io.Writer, rules *core.Rules, parsed *replay.Replay, limit int) error {
	match, err := parsed.StartMatch(rules)
	if err != nil {
		return err
	}
	spec, layout := parsed.Spec, match.InputLayout()
	setup, err := Setup(rules, spec)
	if err != nil {
		return err
	}
	seats, hasCommands, err := gatherSegments(parsed, layout, limit)
	if err != nil {
		return err
	}
	out := printer{Writer: bufio.NewWriterSize(&limitedWriter{w, limit}, 64<<10)}
	// The seed is a string because many JSON tools round numbers above 2^53.
	fmt.Fprintf(out.Writer, "{\n  \"game\": %s,\n  \"revision\": %d,\n  \"seed\": \"%d\",\n", quote(spec.Game), spec.Revision, spec.Seed)
	if spec.Speed != 0 {
		fmt.Fprintf(out.Writer, "  \"speed\": %d,\n", spec.Speed)
	}
	fmt.Fprintf(out.Writer, "  \"setup\": %s,\n  \"seats\": ", setup)
	seatList := out.list("  ")
	for seat, segments := range seats {
		opening := append(seatList.next(), '{')
		if seat < len(spec.Names) && spec.Names[seat] != "" {
			opening = fmt.Appendf(opening, `"name": %s, `, quote(spec.Names[seat]))
		}
		out.print(append(opening, `"segments": `...))
		lines := out.list("    ")
		for len(segments) > 0 && out.err == nil {
			var next segment
			segments = next.unpack(segments, layout)
			out.print(next.appendJSON(lines.next(), layout))
		}
		lines.close("}")
	}
	seatList.close("")
	if hasCommands {
		if err := out.printCommands(parsed); err != nil {
			return err
		}
	}
	if len(spec.Assets) > 0 {
		out.print([]byte(",\n  \"assets\": "))
		lines := out.list("  ")
		for _, asset := range spec.Assets {
			out.print(appendBase64(lines.next(), asset))
		}
		lines.close("")
	}
	out.print([]byte("\n}\n"))
	return cmp.Or(out.err, out.Flush())
}

// gatherSegments returns each seat's segments, packed. A replay is stored tick by tick and its JSON goes seat by seat,
// so they must be held; commands, which can be far larger, are read a second time instead.
func gatherSegments(parsed *replay.Replay, layout *core.InputLayout, limit int) (seats [][]byte, hasCommands bool, err error) {
	seats = make([][]byte, parsed.Spec.Seats)
	open := make([]segment, len(seats))
	// leastBytes is a floor under the JSON's size, so that most of what is too large is refused before any is written.
	leastBytes := 0
	leastInput := len((&segment{mark: core.Present}).appendJSON(nil, layout)) - len(layout.Fields)
	frames := parsed.Frames()
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return nil, false, err
		}
		for seat := range seats {
			mark, input := frame.Marks.Of(seat), frame.Inputs[seat*layout.Size:][:layout.Size]
			if now := &open[seat]; now.mark != mark || !bytes.Equal(now.input[:layout.Size], input) {
				seats[seat] = now.pack(seats[seat], layout)
				*now = segment{mark: mark}
				copy(now.input[:], input)
				if leastBytes += len(",\n      "); mark == core.Present {
					leastBytes += leastInput
				}
			}
			open[seat].ticks++
		}
		for _, command := range frame.Commands {
			hasCommands = true
			leastBytes += len(`{"tick": 0, "seat": 0, "data": ""}`) + base64.StdEncoding.EncodedLen(len(command.Data))
		}
		if leastBytes > limit {
			return nil, false, errTooLarge
		}
	}
	for seat := range seats {
		seats[seat] = open[seat].pack(seats[seat], layout)
	}
	return seats, hasCommands, nil
}

func (p *printer) printCommands(parsed *replay.Replay) error {
	p.print([]byte(",\n  \"commands\": "))
	lines, frames := p.list("  "), parsed.Frames()
	for tick := range parsed.Ticks {
		frame, err := frames.At(tick)
		if err != nil || p.err != nil {
			return cmp.Or(err, p.err)
		}
		for _, command := range frame.Commands {
			line := strconv.AppendInt(append(lines.next(), `{"tick": `...), int64(tick), 10)
			line = strconv.AppendInt(append(line, `, "seat": `...), int64(command.Seat), 10)
			p.print(append(appendBase64(append(line, `, "data": `...), command.Data), '}'))
		}
	}
	lines.close("")
	return nil
}

func appendBase64(line, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(line, '"'), data), '"')
}

func quote(text string) []byte {
	// The only error is for invalid UTF-8, which has been replaced.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}
