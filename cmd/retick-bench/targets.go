package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
)

// shortRuns gives a busy machine several chances to leave a benchmark alone.
var shortRuns = []string{"-benchtime", "150ms", "-count", "5"}

func measureReplays(t *table, drivers []inputs) error {
	sizes := map[string]float64{"keys": 8500, "analog": 36000}
	for _, in := range drivers {
		r, err := benchmark(nil, "./cmd/retick", "Replay", in.benchFlags(shortRuns...)...)
		if err != nil {
			return err
		}
		limit, known := sizes[in.name]
		if !known {
			limit = 35000
		}
		t.row("Bytes in a replay of eight seats for two minutes, "+in.name, atMost(limit), r.figure("Replay/verify", "file-bytes"))
		t.row("Verifying it, over the bare steps", atMost(1.25), r.ratio("Replay/verify", "Replay/bare-steps"))
		t.row("The longest seek in ten minutes: steps, and MB of keyframes", atMost(120, 16),
			r.figure("Replay/seek", "steps/op"), r.figure("Replay/seek", "keyframe-MB"))
	}
	return nil
}

func measureState(t *table, _ []inputs) error {
	r, err := benchmark(nil, "./core", "State", shortRuns...)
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
	native, err := benchmark(nil, "./sim", "KartTick|CarTick", shortRuns...)
	if err != nil {
		return err
	}
	env, err := inNode()
	if err != nil {
		return err
	}
	wasm, err := benchmark(env, "./sim", "CarRewind", shortRuns...)
	if err != nil {
		return err
	}
	t.row("Yardsticks for a tick of eight karts on the worst track, and allocations", atMost(4, 0),
		native.worst("KartTick/*", yardsticks), native.worst("KartTick/*", allocations))
	t.row("That tick on a 20 km track, over the oval", atMost(1), native.ratio("KartTick/20km", "KartTick/oval"))
	t.row("Yardsticks for a tick of 20 cars, and allocations", atMost(25, 0),
		native.worst("CarTick/*", yardsticks), native.worst("CarTick/*", allocations))
	t.row("Milliseconds to rewind 20 cars by 12 ticks in js/wasm", atMost(0.5), wasm.figure("CarRewind", nanoseconds)/1e6)
	return nil
}

func measureFrame(t *table, _ []inputs) error {
	r, err := benchmark(nil, "./client/racing/view", "BrowserFrame", "-benchtime", "1x")
	if err != nil {
		return err
	}
	t.row("Yardsticks of Go for a frame in Chromium, at p99: one view / four", atMost(8000, 16000),
		r.figure("BrowserFrame", "p99-yardsticks"), r.figure("BrowserFrame", "four-p99-yardsticks"))
	t.row("Milliseconds for that frame with the processor slowed four times, at p95", atMost(12), r.figure("BrowserFrame", "slowed-p95-ms"))
	return nil
}

// numbers returns the groups of a pattern's first match.
func numbers(pattern, text string) (found []float64, err error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("nothing matches %s in:\n%s", pattern, text)
	}
	for _, group := range match[1:] {
		number, parseErr := strconv.ParseFloat(group, 64)
		found, err = append(found, number), errors.Join(err, parseErr)
	}
	return found, err
}

func measureDownload(t *table, _ []inputs) error {
	scratch, err := os.MkdirTemp("", "retick-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	out, err := goTool(nil, "run", "./cmd/retick-dist", "-o", scratch, "-platforms", runtime.GOOS+"/"+runtime.GOARCH)
	if err != nil {
		return err
	}
	sizes, err := numbers(`game\.wasm\.br: (\d+) bytes\npad\.wasm\.br: (\d+) bytes`, out)
	if err != nil {
		return err
	}
	t.row("Download in brotli, MB: game / phone pad", atMost(3.2, 1), sizes[0]/1e6, sizes[1]/1e6)
	return nil
}
