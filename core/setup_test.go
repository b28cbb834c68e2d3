package core_test

import (
	"bytes"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
)

type (
	team  uint8
	score struct{ Points int32 }
)

func specOf[Setup any](setup Setup) (core.Spec, error) {
	game, err := define[Setup, none, none](1, none{}, nil)
	if err != nil {
		return core.Spec{}, err
	}
	return game.Spec(1, 1, setup)
}

func errorOf[Setup any](setup Setup) error {
	_, err := specOf(setup)
	return err
}

func TestEqualSetupsGiveTheSameBytesAndComeBackWhole(t *testing.T) {
	type setup struct {
		score
		Prices map[string]int32
		Zones  []map[int8]map[string]score
		Teams  [3]team
		Rivals []*score
		Large  *big.Int
	}
	sent := setup{
		score: score{3}, Prices: map[string]int32{"a": 1, "b": 0, "c": 3, "d": 4},
		Zones: []map[int8]map[string]score{{1: {"x": {1}, "y": {}}, -2: {"z": {2}, "": {3}}}},
		Teams: [3]team{1, 0, 2}, Rivals: []*score{nil, {}}, Large: big.NewInt(1 << 40),
	}
	game := core.Must(define[setup, none, none](1, none{}, nil))
	first, _ := specOf(sent)
	for range 20 {
		spec, err := specOf(sent)
		if err != nil || !bytes.Equal(spec.Setup, first.Setup) {
			t.Fatalf("got %x and %v, then %x", first.Setup, err, spec.Setup)
		}
	}
	if got, err := game.Setup(first); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v and %v", got, err)
	}
	if err := errorOf(struct{ At time.Time }{time.Now()}); err != nil {
		t.Error(err)
	}
}

func TestASetupThatWouldLoseAValueIsRefusedByPath(t *testing.T) {
	type note struct {
		Text string `msgpack:"-"`
	}
	for want, err := range map[string]error{
		"Setup.Host would not":         errorOf(struct{ Host netip.Addr }{netip.IPv6Loopback()}),
		"Setup.Notes[].Text would not": errorOf(struct{ Notes []note }{[]note{{"lost"}}}),
		"Setup.Handle has type":        errorOf(struct{ Handle uintptr }{1}),
		"a key of Setup.Any has type":  errorOf(struct{ Any map[any]bool }{}),
		"encode the setup":             errorOf(map[int8][2]team{1: {1, 2}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
