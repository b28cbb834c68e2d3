package rules

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/core"
)

// heapGame is 200 bodies in a bin, awake, at 60 ticks a second, with no game around them.
var heapGame = core.Must(core.NewGame(core.Info{Name: "heap"},
	func(*Setup, core.Opening) *box2d.B2World {
		world := newWorld()
		world.M_allowSleep = false
		bin := addBody(world, box2d.B2BodyType.B2_staticBody, vec(0, 0))
		addBox(bin, vec(0, -1), 10, 1, 0, 0)
		addBox(bin, vec(-9, 20), 1, 20, 0, 0)
		addBox(bin, vec(9, 20), 1, 20, 0, 0)
		for i := range 200 {
			body := addBody(world, box2d.B2BodyType.B2_dynamicBody, vec(float64(i%12)*1.2+float64(i%7)*0.05-6.8, 1+float64(i/12)*1.2))
			if i%3 == 0 {
				addDisc(body, 0.5, 1)
			} else {
				addBox(body, vec(0, 0), 0.5, 0.5, 0, 1)
			}
		}
		return world
	},
	func(world **box2d.B2World, _ *Setup, _ *core.Frame[Input]) { (*world).Step(1.0/60, 8, 3) },
	func(**box2d.B2World) bool { return false },
	box2dOptions...,
))

// BenchmarkHeap times each job right after a step, as it is done in play, and reports its median.
func BenchmarkHeap(b *testing.B) {
	spec, _ := heapGame.Spec(1, 1, Setup{})
	match, err := heapGame.Start(spec)
	if err != nil {
		b.Fatal(err)
	}
	frame := match.NewFrame()
	for range 240 {
		_ = match.Step(&frame)
	}
	saved, loaded := match.Clone(), match.Clone()
	jobs := []struct {
		unit  string
		run   func()
		times []time.Duration
	}{
		{unit: "step-ns", run: func() { err = match.Step(&frame) }},
		{unit: "save-and-load-ns", run: func() { saved.CopyFrom(match); loaded.CopyFrom(saved) }},
		{unit: "checksum-ns", run: func() { match.Checksum() }},
	}
	for b.Loop() && err == nil {
		// In WebAssembly a collection that has begun ends only when the program yields, as a page does after each frame.
		runtime.Gosched()
		for i := range jobs {
			began := time.Now()
			jobs[i].run()
			jobs[i].times = append(jobs[i].times, time.Since(began))
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	for _, job := range jobs {
		slices.Sort(job.times)
		b.ReportMetric(float64(job.times[len(job.times)/2]), job.unit)
	}
	b.ReportMetric(float64(len(match.AppendSnapshot(nil))), "snapshot-bytes")
}
