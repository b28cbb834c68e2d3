// Command retick-shots renders screenshots of each track, scene and tell, and contact sheets of them.
// It needs a display; without one, run it under xvfb-run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

func main() {
	out := flag.String("o", "shots", "the `folder` to write to")
	fixtures := flag.String("fixtures", "fixtures", "the `folder` of recorded races to find the tells in")
	only := flag.String("only", "", "render only the shots whose names match this `regexp`")
	width := flag.Int("width", 1280, "of a shot, in pixels")
	height := flag.Int("height", 720, "of a shot, in pixels")
	flag.Parse()
	if err := run(*out, *fixtures, *only, image.Pt(*width, *height)); err != nil {
		fmt.Fprintln(os.Stderr, "retick-shots:", err)
		os.Exit(1)
	}
}

func run(out, fixtures, only string, size image.Point) error {
	const largest = 4096
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > largest {
		return fmt.Errorf("a shot is from 1 to %d pixels each way, not %d by %d", largest, size.X, size.Y)
	}
	wanted, err := regexp.Compile(only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	recorded, err := recordedRaces(fixtures)
	if err != nil {
		return err
	}
	shots := slices.DeleteFunc(allShots(recorded), func(s shot) bool { return !wanted.MatchString(s.name) })
	if len(shots) == 0 {
		return fmt.Errorf("no shot's name matches %q", only)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	ebiten.SetWindowSize(64, 64)
	ebiten.SetRunnableOnUnfocused(true)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGame(&session{shots: shots, size: size, album: &album{folder: out}})
}

// session takes one shot in each of Ebitengine's frames.
type session struct {
	shots  []shot
	size   image.Point
	album  *album
	failed error
}

func (s *session) Update() error {
	if len(s.shots) == 0 {
		if err := errors.Join(s.failed, s.album.close()); err != nil {
			return err
		}
		return ebiten.Termination
	}
	next := s.shots[0]
	s.shots = s.shots[1:]
	picture, err := next.take(s.size)
	if err != nil {
		s.failed = errors.Join(s.failed, fmt.Errorf("%s: %w", next.name, err))
		return nil
	}
	return s.album.add(next.name, picture)
}

func (*session) Draw(*ebiten.Image) {}

func (*session) Layout(width, height int) (int, int) { return width, height }
