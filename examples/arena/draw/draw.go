// Package draw shows Arena with Ebitengine.
package draw

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/examples/arena/rules"
)

const burstTicks, letterWidth = 18, 6

var (
	floor, pillar = color.RGBA{24, 30, 44, 255}, color.RGBA{66, 76, 100, 255}
	teams         = [2]color.RGBA{{240, 90, 80, 255}, {80, 160, 255, 255}}
	gold          = color.RGBA{255, 200, 60, 255}
)

// View draws what a client has to show.
type View struct {
	client            *online.Client
	fighters, bullets *smooth.Tracker
	// bursts are the hits of the last moments.
	bursts []core.Event
}

// New returns a view of a client.
func New(client *online.Client) *View {
	v := &View{client: client}
	v.fighters = smooth.Track(rules.Game, func(s *rules.State, put func(core.ID, smooth.Pose)) {
		for seat, f := range s.Fighters {
			put(core.ID(seat), smooth.Pose{X: f.At.X.Float(), Y: f.At.Y.Float(), Angle: f.Facing.Float()})
		}
	})
	v.fighters.Teleport = 80
	v.bullets = smooth.Track(rules.Game, func(s *rules.State, put func(core.ID, smooth.Pose)) {
		for _, b := range s.Bullets {
			put(b.ID, poseOf(b.At))
		}
	})
	return v
}

func poseOf(at fixed.Vec) smooth.Pose { return smooth.Pose{X: at.X.Float(), Y: at.Y.Float()} }

func onScreen(p smooth.Pose) (x, y float32) {
	return rules.HalfWidth + float32(p.X), rules.HalfHeight + float32(p.Y)
}

// Follow takes in the client's last update.
func (v *View) Follow() {
	shot := v.client.Shot()
	v.fighters.Update(shot)
	v.bullets.Update(shot)
	v.bursts = slices.DeleteFunc(append(v.bursts, shot.Events...), func(e core.Event) bool {
		cancelled := slices.ContainsFunc(shot.Cancelled, func(c core.Event) bool { return c.ID() == e.ID() })
		return cancelled || e.Kind != rules.Hit && e.Kind != rules.Downed || shot.Match == nil || shot.Jumped || math.Abs(shot.Time()-float64(e.Tick)) > burstTicks
	})
}

// Layout implements ebiten.Game.
func (*View) Layout(int, int) (int, int) { return 2 * rules.HalfWidth, 2 * rules.HalfHeight }

// Draw implements ebiten.Game.
func (v *View) Draw(screen *ebiten.Image) {
	screen.Fill(floor)
	for _, at := range rules.Pillars {
		x, y := onScreen(poseOf(at))
		disc(screen, x, y, rules.PillarRadius, pillar)
	}
	shot := v.client.Shot()
	if shot.Match == nil {
		return
	}
	s := rules.Game.State(shot.Match)
	for seat := range s.Fighters {
		v.drawFighter(screen, seat, &s.Fighters[seat], shot.Match.Spec().Names)
	}
	for _, bullet := range s.Bullets {
		x, y := onScreen(v.bullets.At(bullet.ID))
		disc(screen, x, y, 3, teams[s.Fighters[bullet.ID.Maker()].Team])
	}
	for _, burst := range v.bursts {
		x, y := onScreen(v.fighters.At(core.ID(burst.Subject)))
		age := float32(max(shot.Time()-float64(burst.Tick), 0) / burstTicks)
		disc(screen, x, y, rules.FighterRadius*(1+age*float32(burst.Kind-1)), color.NRGBA{255, 255, 255, uint8(150 * (1 - age))})
	}
	v.drawScore(screen, s)
}

func (v *View) drawFighter(screen *ebiten.Image, seat int, f *rules.Fighter, names []string) {
	const radius = rules.FighterRadius
	pose, class := v.fighters.At(core.ID(seat)), rules.Classes[f.Class]
	x, y := onScreen(pose)
	if f.Health == 0 {
		vector.StrokeLine(screen, x-6, y-6, x+6, y+6, 3, teams[f.Team], false)
		vector.StrokeLine(screen, x-6, y+6, x+6, y-6, 3, teams[f.Team], false)
		return
	}
	if slices.Contains(v.client.Seats(), seat) {
		disc(screen, x, y, radius+2, gold)
	}
	disc(screen, x, y, radius, teams[f.Team])
	sin, cos := math.Sincos(pose.Angle)
	vector.StrokeLine(screen, x, y, x+17*float32(cos), y+17*float32(sin), 1+float32(class.Damage)/7, color.White, false)
	vector.FillRect(screen, x-radius, y+radius+5, 2*radius, 3, pillar, false)
	vector.FillRect(screen, x-radius, y+radius+5, 2*radius*float32(f.Health)/float32(class.Health), 3, color.RGBA{111, 220, 140, 255}, false)
	name := "Bot"
	if seat < len(names) && names[seat] != "" {
		name = names[seat]
	}
	write(screen, name, x, y-radius-19)
}

func (v *View) drawScore(screen *ebiten.Image, s *rules.State) {
	for team, side := range []float32{-1, 1} {
		for round := range s.Target {
			fill := pillar
			if round < s.Wins[team] {
				fill = teams[team]
			}
			disc(screen, rules.HalfWidth+side*(28+14*float32(round)), 14, 5, fill)
		}
	}
	write(screen, fmt.Sprint((rules.RoundTicks-max(s.Clock, rules.CountdownTicks)+59)/60), rules.HalfWidth, 6)
	switch {
	case v.client.InFlashback():
		vector.StrokeRect(screen, 2, 2, 2*rules.HalfWidth-4, 2*rules.HalfHeight-4, 4, gold, false)
		write(screen, "KILL-CAM", rules.HalfWidth, 40)
	case s.Break > 0:
		write(screen, rules.Teams[s.Winner]+" takes the round", rules.HalfWidth, 40)
	case s.Clock < rules.CountdownTicks:
		write(screen, fmt.Sprint("Get ready: ", 3-s.Clock/30), rules.HalfWidth, 40)
	}
}

func write(screen *ebiten.Image, text string, middle, top float32) {
	ebitenutil.DebugPrintAt(screen, text, int(middle)-letterWidth*len([]rune(text))/2, int(top))
}

// dot is a white disc to scale and tint, which costs far less than a path for each.
var dot = sync.OnceValue(func() *ebiten.Image {
	image := ebiten.NewImage(64, 64)
	vector.FillCircle(image, 32, 32, 31, color.White, true)
	return image
})

func disc(screen *ebiten.Image, x, y, radius float32, fill color.Color) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	options.GeoM.Translate(-32, -32)
	options.GeoM.Scale(float64(radius)/31, float64(radius)/31)
	options.GeoM.Translate(float64(x), float64(y))
	options.ColorScale.ScaleWithColor(fill)
	screen.DrawImage(dot(), &options)
}
