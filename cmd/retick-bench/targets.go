package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
)

func measureReplays(t *table, drivers []inputs) error {
	var limits, sizes, verifying []float64
	var steps, megabytes float64
	for _, in := range drivers {
		r, err := commandTests.benchmark("Replay", shortRuns("-inputs", in.path)...)
		if err != nil {
			return err
		}
		limits = append(limits, cmp.Or(map[string]float64{"keys": 8500, "analog": 36000}[in.kind], 35000))
		sizes, verifying = append(sizes, r.figure("Replay/verify", "file-bytes")), append(verifying, r.ratio("Replay/verify", "Replay/bare-steps"))
		steps, megabytes = max(steps, r.figure("Replay/seek", "most-steps")), max(megabytes, r.figure("Replay/seek", "keyframe-MB"))
	}
	t.row("Bytes in a replay of eight seats for two minutes: "+listed(drivers), atMost(limits...), sizes...)
	t.row("Verifying it, over the bare steps", forEach(drivers, 1.25), verifying...)

	cores := runtime.GOMAXPROCS(0)
	one, err := commandTests.benchmark("VerifyFolder", runs(3, "1x")...)
	if err != nil {
		return err
	}
	all, err := commandTests.benchmark("VerifyFolder", runs(3, "1x", "-test.cpu", fmt.Sprint(cores))...)
	if err != nil {
		return err
	}
	// Every core is in use if each adds three quarters of what the first gives.
	t.row(fmt.Sprintf("Verifying a folder on %d cores, in times the speed of one", cores), atLeast(1+0.75*float64(cores-1)),
		one.worst("*", nanoseconds)/all.worst("*", nanoseconds))
	t.row("The longest seek in ten minutes: steps / MB of keyframes", atMost(120, 16), steps, megabytes)
	return nil
}

func measureState(t *table, _ []inputs) error {
	r, err := coreTests.benchmark("State", shortRuns()...)
	if err != nil {
		return err
	}
	var copies, checksums []float64
	for _, state := range []string{"State/4KB/", "State/1MB/", "State/2000-bullets/"} {
		copies = append(copies, r.ratio(state+"save-or-load", state+"plain-copy"))
		checksums = append(checksums, r.ratio(state+"checksum", state+"plain-xxhash"))
	}
	t.row("Save or load over a plain copy: 4 KB / 1 MB / 2,000 bullets", atMost(2, 2, 2), copies...)
	t.row("Checksum over xxhash of as many bytes", atMost(5, 5, 5), checksums...)
	t.row("Allocations in either", atMost(0), r.worst("State/*/*", allocations))
	return nil
}

func measureRules(t *table, _ []inputs) error {
	native, err := simTests.benchmark("KartTick|CarTick", shortRuns()...)
	if err != nil {
		return err
	}
	wasm, err := simInWasm.benchmark("CarRewind", shortRuns()...)
	if err != nil {
		return err
	}
	t.row("Yardsticks for a tick of eight karts on the worst track / allocations", atMost(4, 0),
		native.worst("KartTick/*", yardsticks), native.worst("KartTick/*", allocations))
	t.row("That tick on a 20 km track, over the oval", atMost(1), native.ratio("KartTick/20km", "KartTick/oval"))
	t.row("Yardsticks for a tick of 20 cars / allocations", atMost(25, 0),
		native.worst("CarTick/*", yardsticks), native.worst("CarTick/*", allocations))
	t.row("Milliseconds to rewind 20 cars by 12 ticks in js/wasm", atMost(0.5), wasm.figure("CarRewind", nanoseconds)/1e6)
	return nil
}

func measureFrame(t *table, _ []inputs) error {
	r, err := viewTests.benchmark("BrowserFrame", runs(1, "1x")...)
	if err != nil {
		return err
	}
	t.row("Yardsticks of Go for a frame in Chromium, at p99: one view / four", atMost(8000, 16000),
		r.figure("BrowserFrame", "p99-yardsticks"), r.figure("BrowserFrame", "four-p99-yardsticks"))
	t.row("Milliseconds for that frame with the processor slowed four times, at p95", atMost(12), r.figure("BrowserFrame", "slowed-p95-ms"))
	return nil
}

func measureDownload(t *table, _ []inputs) error {
	out, err := output(exec.Command("go", "run", "./cmd/retick-dist", "-o", filepath.Join(scratch, "dist"), "-platforms", ""))
	if err != nil {
		return err
	}
	var megabytes []float64
	for _, program := range []string{"game", "pad"} {
		size, err := numbers(program+`\.wasm\.br: (\d+) bytes`, out)
		if err != nil {
			return err
		}
		megabytes = append(megabytes, size[0]/1e6)
	}
	t.row("Download in brotli, MB: game / phone pad", atMost(3.2, 1), megabytes...)
	return nil
}
