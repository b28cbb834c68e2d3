package lobby_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/track"
)

var aNoon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func TestEachTrackAndVehicleHasABoardOfItsOwn(t *testing.T) {
	setups := map[string]string{}
	for _, info := range track.Builtins() {
		for vehicle := range sim.VehicleCount {
			name := lobby.TrialOn(info, vehicle).Name
			found, ok := lobby.FindBoard(name, aNoon)
			if other := setups[string(found.Spec.Setup)]; !ok || !board.IsName(name) || found.Spec.Seats != 1 || other != "" && other != name {
				t.Fatalf("%s has the board %+v, as %q has", name, found, other)
			}
			setups[string(found.Spec.Setup)] = name
		}
	}
	for _, name := range []string{"alpine", "oval-truck", "daily-2027-1-2", "daily-2027-01-03", "daily-", "daily-0001-01-01", "../oval"} {
		if _, ok := lobby.FindBoard(name, aNoon); ok {
			t.Errorf("there is a board %q", name)
		}
	}
}

func TestADailyChallengeIsOneRaceForAllUntilAnHourPastMidnight(t *testing.T) {
	today := lobby.DailyTrial(aNoon)
	if far := lobby.DailyTrial(aNoon.Add(11 * time.Hour).In(time.FixedZone("east", 13*3600))); far != today || lobby.DailyTrial(today.Ends()).Seed == today.Seed {
		t.Errorf("one player has %+v, and another %+v", today, far)
	}
	for after, want := range map[time.Duration]bool{0: false, 13*time.Hour - time.Second: false, 13*time.Hour + time.Second: true} {
		if found, ok := lobby.FindBoard(today.Name, aNoon.Add(after)); !ok || found.Closed != want {
			t.Errorf("%v after noon, closed is %v", after, found.Closed)
		}
	}
}

// A board's times can be compared only while its match stays the same. Change one only with the revision.
func TestTheBoardsMatchesStayTheSame(t *testing.T) {
	for name, want := range map[string]string{
		"oval": `1 {"track":"oval","class":"kart","laps":3,"bots":"none","drivers":[{"livery":0}],"grid":"AA=="}`,
		"alpine-truck": `1 {"track":"alpine","class":"circuit","laps":1,"bots":"none","flying_start":true,"reset":true,"assist":true,` +
			`"vehicle":"truck","drivers":[{"livery":0,"vehicle":1}],"grid":"AA=="}`,
		"daily-2027-01-02": `12337299002809202941 {"track":"fjord","class":"circuit","laps":2,"bots":"none","reset":true,"assist":true,` +
			`"vehicle":"three-wheeler","drivers":[{"livery":0,"vehicle":3}],"grid":"AA=="}`,
	} {
		found, _ := lobby.FindBoard(name, aNoon)
		setup, err := sim.Game.DecodeSetup(found.Spec)
		text, _ := json.Marshal(setup)
		if got := fmt.Sprint(found.Spec.Seed, " ", string(text)); err != nil || got != want {
			t.Errorf("%s is\n%s", name, got)
		}
	}
}

func TestATrialTakesOnlyARunThatItsPlayerDroveToTheFlag(t *testing.T) {
	for _, name := range []string{"oval", "speedway-shifter"} {
		trial, _ := lobby.FindTrial(name)
		to, _ := lobby.FindBoard(name, aNoon)
		judge := func(spec core.Spec, change func(*core.PackedFrame)) (board.Run, *core.Match, error) {
			match, err := sim.Game.Start(spec)
			if err != nil {
				t.Fatal(err)
			}
			file, _ := replay.Record(match, func(frame *core.PackedFrame) error {
				frame.Marks, frame.Commands = core.AllPresent(1), nil
				match.SetInput(frame, 0, sim.Game.Pack(sim.CourseOf(match).BotInput(sim.Game.State(match), 0)))
				if match.Tick() == 600 {
					change(frame)
				}
				return nil
			})
			sent, err := replay.Parse(file)
			if err != nil {
				t.Fatal(err)
			}
			run, err := to.Judge(sim.Game.Rules, sent, board.Judging{})
			return run, match, err
		}
		painted, _ := trial.Spec(5)
		run, match, err := judge(painted, func(*core.PackedFrame) {})
		if want := sim.Game.State(match).Results()[0].Ticks; err != nil || run.Score != int64(want) || want == 0 {
			t.Fatalf("%s: the score is %d, and the result %d: %v", name, run.Score, want, err)
		}
		for want, change := range map[string]func(*core.PackedFrame){
			"not at the controls": func(f *core.PackedFrame) { f.Marks = core.Marks{Away: 1}; clear(f.Inputs) },
			"take-over":           func(f *core.PackedFrame) { f.Commands = []core.Command{{Data: sim.TakeOverCommand("Bo")}} },
			"before the finish":   func(f *core.PackedFrame) { f.Commands = []core.Command{{Data: sim.QuitCommand()}} },
		} {
			if _, _, err := judge(painted, change); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
		trial.Picks.Ghost = true
		if other, _ := trial.Spec(5); to.CheckSpec(other) == nil {
			t.Errorf("%s takes other picks", name)
		}
	}
}
