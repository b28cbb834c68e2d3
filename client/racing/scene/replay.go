package scene

import (
	"errors"
	"fmt"

	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// OpenReplay starts to play a race's file. An error names the file as the command line does.
func OpenReplay(name string, file []byte) (*theatre.Theatre, error) {
	opened, err := theatre.Open(sim.Game.Rules, file, highlight)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return opened, nil
}

// highlight's names are classes of the scrub bar's style sheet.
func highlight(event core.Event) string {
	switch event.Kind {
	case sim.EventOvertake:
		return "overtake"
	case sim.EventSpin, sim.EventRetire, sim.EventTyreStack, sim.EventWreck, sim.EventDebris, sim.EventPuncture:
		return "hit"
	case sim.EventPitStop:
		return "stop"
	case sim.EventPenalty:
		return "penalty"
	case sim.EventSafetyCar:
		// Its call and the restart are marked.
		if phase := sim.SafetyCarPhase(event.Values[0]); phase == sim.SafetyCarWaiting || phase == sim.SafetyCarIn {
			return "caution"
		}
	}
	return ""
}

// CheckTakeOver says why a racer cannot be driven on from the moment on show, or returns nil if it can.
func CheckTakeOver(replay *theatre.Theatre, racer int) error {
	switch state := sim.Game.State(replay.Match); {
	case racer >= replay.Match.Spec().Seats:
		return errors.New("this racer has no seat for a driver, so follow another")
	case state.Phase > sim.Racing || state.Racers[racer].Status != sim.Running:
		return errors.New("this racer's race is over by now, so go back a little")
	}
	return replay.CheckTakeOver(racer)
}
