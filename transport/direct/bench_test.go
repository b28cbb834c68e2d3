package direct

import (
	"bytes"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/room"
)

// BenchmarkTakeover is the work of taking over so far into a match whose input changes in every tick.
func BenchmarkTakeover(b *testing.B) {
	for _, played := range []time.Duration{time.Minute, time.Hour} {
		b.Run(played.String(), func(b *testing.B) {
			s := newStub("")
			picks, _ := wire.Marshal(tally.Setup{Ticks: 1 << 20})
			s.client.SetPicks(picks)
			s.client.Start()
			s.pass(time.Second)
			match, _ := tally.Game.Start(s.client.Session().Sealed().Spec())
			var journal bytes.Buffer
			writer, _ := replay.NewWriter(&journal, match)
			frame := &core.PackedFrame{Marks: core.Marks{Present: 1}, Inputs: make([]byte, match.InputLayout().Size)}
			for tick := range played*60/time.Second + 30 {
				frame.Inputs[0] = byte(tick * tick / 7)
				s.witness.see(match, frame)
				if match.Step(frame) != nil || writer.Record(frame, match) != nil {
					b.Fatal("the match cannot be recorded")
				}
			}
			stored, _ := room.DescribeRecord(s.copy.record)
			s.copy.kept.Journal(stored.Journal).Data = journal.Bytes()
			for b.Loop() {
				if s.takeOver(); s.hosted.room.Stats().Tick != match.Tick() {
					b.Fatalf("it went on from tick %d of %d", s.hosted.room.Stats().Tick, match.Tick())
				}
			}
		})
	}
}

// BenchmarkHostedTick is a frame of the hosting player's client and room.
func BenchmarkHostedTick(b *testing.B) {
	s := newStub("")
	picks, _ := wire.Marshal(tally.Setup{Ticks: 1 << 20})
	s.client.SetPicks(picks)
	s.client.Start()
	for range 1000 {
		s.Update(time.Second / 60)
	}
	b.ReportAllocs()
	for b.Loop() {
		s.Update(time.Second / 60)
	}
}
