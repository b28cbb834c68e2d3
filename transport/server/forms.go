package server

// A game's picks and results are bytes of its own. This file gives them the form in which a backend sees them: names
// from the game's menu if it has one, or else the JSON of their msgpack, or else a string of base64.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/room/menu"
)

type forms struct {
	hasMenu      bool
	room, player form
}

// form is for the picks of a room or of a player. It is nil without a menu.
type form menu.Picks

func newForms(encodedMenu []byte) forms {
	offered, err := menu.Read(encodedMenu)
	return forms{hasMenu: err == nil, room: form(offered.Room), player: form(offered.Player)}
}

func (f form) fromJSON(text json.RawMessage) (picks []byte, err error) {
	switch {
	case len(text) == 0 || string(text) == "null":
		return nil, nil
	case text[0] == '"':
		err = json.Unmarshal(text, &picks)
		return picks, err
	case f != nil:
		return f.choose(text)
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return nil, errors.New("it must be an object, or a string of base64")
	}
	if len(fields) == 0 {
		return nil, nil
	}
	return wire.Marshal(exactNumbers(fields))
}

// exactNumbers keeps whole numbers whole, as the fields that they go into are.
func exactNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			value[name] = exactNumbers(field)
		}
	case []any:
		for i, element := range value {
			value[i] = exactNumbers(element)
		}
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		} else if large, err := strconv.ParseUint(value.String(), 10, 64); err == nil {
			return large
		} else if fraction, err := value.Float64(); err == nil {
			return fraction
		}
	}
	return value
}

// choose leaves off the picks after the last that is named, for the lobby rules to fill in.
func (f form) choose(text json.RawMessage) ([]byte, error) {
	var named map[string]string
	if err := json.Unmarshal(text, &named); err != nil {
		return nil, errors.New("it must be an object that gives each pick's name an option's")
	}
	var chosen []byte
	for name, option := range named {
		i := slices.IndexFunc(f, func(p menu.Pick) bool { return strings.EqualFold(p.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("there is no pick named %.40q", name)
		}
		index := slices.IndexFunc(f[i].Options, func(o string) bool { return strings.EqualFold(o, option) })
		if index < 0 {
			return nil, fmt.Errorf("%s is one of %q, not %.40q", f[i].Name, f[i].Options, option)
		}
		for len(chosen) <= i {
			chosen = append(chosen, byte(f[len(chosen)].Default))
		}
		chosen[i] = byte(index)
	}
	return chosen, nil
}

func (f form) toJSON(picks []byte) json.RawMessage {
	named := map[string]string{}
	for i, option := range picks {
		// They may be older than the menu.
		if i >= len(f) || int(option) >= len(f[i].Options) {
			return bytesJSON(picks)
		}
		named[f[i].Name] = f[i].Options[option]
	}
	text, _ := json.Marshal(named) // It is plain data.
	return text
}

func (f forms) resultsJSON(results []byte) json.RawMessage {
	var outcome menu.Outcome
	if !f.hasMenu || wire.Unmarshal(results, &outcome) != nil {
		return bytesJSON(results)
	}
	text, _ := json.Marshal(outcome) // It is plain data.
	return text
}

func bytesJSON(data []byte) json.RawMessage {
	if len(data) == 0 {
		return json.RawMessage("null")
	}
	if (data[0] == '{' || data[0] == '[') && json.Valid(data) {
		return data
	}
	var value any
	if wire.Unmarshal(data, &value) == nil {
		if text, err := json.Marshal(value); err == nil && (text[0] == '{' || text[0] == '[') {
			return text
		}
	}
	text, _ := json.Marshal(data) // It is base64.
	return text
}
