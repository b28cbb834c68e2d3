package jsonreplay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

type identity struct {
	Game     string        `json:"game"`
	Revision core.Revision `json:"revision"`
}

type document struct {
	identity
	Seed  *seed `json:"seed"`
	Speed int   `json:"speed"`
	// Setup points to the game's own struct.
	Setup    any         `json:"setup"`
	Seats    []seat      `json:"seats"`
	Commands []command   `json:"commands"`
	Assets   core.Assets `json:"assets"`
}

type seat struct {
	Name     string    `json:"name"`
	Segments []segment `json:"segments"`
}

type command struct {
	Tick core.Tick `json:"tick"`
	Seat uint8     `json:"seat"`
	Data []byte    `json:"data"`
}

// seed is read from a string or a number, and never through a float.
type seed uint64

func (s *seed) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `" `), 10, 64)
	if err != nil {
		return fmt.Errorf("the seed is %s, and must be a whole number from 0 to %d", text, ^uint64(0))
	}
	*s = seed(value)
	return nil
}

func parseDocument(rules *core.Rules, text []byte) (*document, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	// The revision decides which fields an input has, and may come last.
	var id identity
	anyCase := json.MatchCaseInsensitiveNames(true)
	if err := json.Unmarshal(text, &id, anyCase); err != nil {
		return nil, placed(text, err)
	}
	id.Revision = cmp.Or(id.Revision, rules.Revision)
	if err := rules.CanRun(cmp.Or(id.Game, rules.Name), id.Revision); err != nil {
		return nil, err
	}
	setup := rules.NewSetup()
	doc := &document{Setup: setup}
	segments := json.WithUnmarshalers(json.UnmarshalFromFunc(segmentReader{rules.InputLayout(id.Revision)}.read))
	if err := json.Unmarshal(text, doc, anyCase, json.RejectUnknownMembers(true), segments); err != nil {
		return nil, placed(text, err)
	}
	doc.identity, doc.Setup = id, setup
	return doc, nil
}

// placed rewords an error from the JSON library for the person who edited the file.
func placed(text []byte, err error) error {
	var (
		offset int64
		path   jsontext.Pointer
		cause  error
	)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, path, cause = syntax.ByteOffset, syntax.JSONPointer, syntax.Err
	} else if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, path, cause = meaning.ByteOffset, meaning.JSONPointer, meaning.Err
		switch {
		case errors.Is(cause, json.ErrUnknownName):
			cause = fmt.Errorf("unknown key %q", path.LastToken())
		case errors.Is(cause, strconv.ErrRange), errors.Is(cause, strconv.ErrSyntax):
			cause = fmt.Errorf("%s is not a whole number in the range of %s", meaning.JSONValue, meaning.GoType.Kind())
		case cause == nil && meaning.GoType != nil:
			cause = fmt.Errorf("a %s is needed here", meaning.GoType.Kind())
		}
	}
	if cause == nil {
		return err
	}
	before := text[:min(max(offset, 0), int64(len(text)))]
	line, column := 1+bytes.Count(before, []byte("\n")), 1+utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d (%s): %w", line, column, cmp.Or(string(path), "/"), cause)
}

// segmentReader reads segments token by token, since their keys are the game's and there may be millions.
type segmentReader struct {
	layout *core.InputLayout
}

func (r segmentReader) read(in *jsontext.Decoder, s *segment) error {
	s.mark = core.Present
	keys := []string{"ticks", "mark", "input"}
	err := readObject(in, len(keys), func(i int) string { return keys[i] }, func(key int) error {
		if keys[key] == "input" {
			return r.readInput(in, &s.input)
		}
		token, err := in.ReadToken()
		if err != nil {
			return err
		}
		if keys[key] == "ticks" {
			return s.setTicks(token.String())
		}
		return s.setMark(token.String())
	})
	if err == nil && s.mark != core.Present && s.input != (core.PackedInput{}) {
		return fmt.Errorf("a seat that is %s has no input", s.mark)
	}
	return err
}

func (r segmentReader) readInput(in *jsontext.Decoder, input *core.PackedInput) error {
	fields := r.layout.Fields
	return readObject(in, len(fields), func(i int) string { return fields[i].Name }, func(key int) error {
		token, err := in.ReadToken()
		if err != nil {
			return err
		}
		offset := 0
		for _, earlier := range fields[:key] {
			offset += earlier.Size
		}
		return fields[key].Parse(input[offset:], token.String())
	})
}

func (s *segment) setTicks(text string) error {
	ticks, err := strconv.Atoi(text)
	if err != nil || ticks < 1 || ticks > replay.MaxTicks {
		return fmt.Errorf("ticks is %s, and must be a whole number from 1 to %d", text, replay.MaxTicks)
	}
	s.ticks = core.Tick(ticks)
	return nil
}

func (s *segment) setMark(text string) error {
	for _, mark := range []core.Mark{core.Empty, core.Present, core.Away} {
		if strings.EqualFold(strings.TrimSpace(text), mark.String()) {
			s.mark = mark
			return nil
		}
	}
	return fmt.Errorf("the mark is %q, and must be present, away or empty", text)
}

// readObject reads an object that may have each of count keys once, and calls readValue with the index of each.
func readObject(in *jsontext.Decoder, count int, keyName func(int) string, readValue func(key int) error) error {
	if token, err := in.ReadToken(); err != nil || token.Kind() != '{' {
		return cmp.Or(err, errors.New("an object is needed here"))
	}
	for seen := uint64(0); ; {
		token, err := in.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		name, key := token.String(), 0
		// Keys mostly come in order.
		if next := bits.Len64(seen); next < count && keyName(next) == name {
			key = next
		} else {
			key = findKey(count, keyName, name)
		}
		if key < 0 {
			known := make([]string, count)
			for i := range known {
				known[i] = keyName(i)
			}
			return fmt.Errorf("unknown key %q; there are %s", name, strings.Join(known, ", "))
		}
		if seen&(1<<key) != 0 {
			return fmt.Errorf("the key %q is given twice", name)
		}
		seen |= 1 << key
		if err := readValue(key); err != nil {
			return err
		}
	}
}

// findKey returns the index of the key with a name, in another case if need be, or -1.
func findKey(count int, keyName func(int) string, name string) int {
	key := -1
	for i := range count {
		if keyName(i) == name || key < 0 && strings.EqualFold(keyName(i), name) {
			key = i
		}
	}
	return key
}
