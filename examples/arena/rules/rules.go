// Package rules is Arena: two teams shoot it out among pillars, round after round. Bots take the seats that have no
// player.
package rules

import (
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
)

// Sizes are in pixels, from the middle of the floor, with Y downwards.
const (
	HalfWidth, HalfHeight       = 320, 180
	FighterRadius, PillarRadius = 11, 24
)

// Seats is the most that a match has.
const Seats = 4

// Times are in ticks.
const (
	CountdownTicks = 90
	// RoundTicks ends a round that nobody has won: the team with more health takes it.
	RoundTicks = 45 * 60
	// breakTicks is long enough for the kill-cam.
	breakTicks              = 220
	dashTicks, dashCooldown = 9, 75
	fullPush                = 127
)

// The kinds of event. Subject is the seat that fired or was hit, or the team that won.
const (
	Fired core.EventKind = iota + 1
	Hit
	Downed
	RoundWon
)

// Class is a character to pick.
type Class struct {
	Name                   string
	Health, Damage, Reload int32
	// Speed and BulletSpeed are in tenths of a pixel a tick.
	Speed, BulletSpeed int32
}

// Classes are the characters.
var Classes = [...]Class{
	{Name: "Soldier", Health: 100, Damage: 20, Reload: 22, Speed: 20, BulletSpeed: 60},
	{Name: "Scout", Health: 70, Damage: 11, Reload: 12, Speed: 27, BulletSpeed: 70},
	{Name: "Tank", Health: 150, Damage: 40, Reload: 48, Speed: 15, BulletSpeed: 50},
}

// Pillars stop fighters and bullets.
var Pillars = [...]fixed.Vec{at(0, 0), at(-130, -105), at(130, -105), at(-130, 105), at(130, 105)}

func at(x, y int) fixed.Vec { return fixed.Vec{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }

// Setup is chosen in the lobby. Its zero value is one round, with the even seats against the odd.
type Setup struct {
	ExtraRounds uint8
	Classes     [Seats]uint8
	// Switched puts a seat in the other team.
	Switched [Seats]bool
}

// Input is one player's controls in one tick.
type Input struct {
	X, Y int8
	Fire bool `retick:"press"`
	Dash bool `retick:"press"`
}

// Axis turns two opposite keys into X or Y.
func Axis(less, more bool) int8 {
	switch {
	case less == more:
		return 0
	case less:
		return -fullPush
	default:
		return fullPush
	}
}

// State is everything that changes.
type State struct {
	Fighters []Fighter
	Bullets  []Bullet
	// Wins counts each team's rounds, up to Target.
	Wins   [2]int32
	Target int32
	// Clock counts the ticks of this round. Break counts down from its end, and Winner has then taken it.
	Clock, Break int32
	Winner       uint8
	Luck         core.Rand
}

// Fighter is one seat's.
type Fighter struct {
	Class, Team            uint8
	At                     fixed.Vec
	Facing                 fixed.Angle
	Health, Reload, Dashed int32
	Kills, Deaths          int32
	// BulletIDs is the fighter's own, so that a rewind of someone else's shot renumbers none of these.
	BulletIDs core.IDs
}

// Bullet is in flight. Its id's maker is the seat that fired it.
type Bullet struct {
	ID           core.ID
	At, Velocity fixed.Vec
}

// Game is all that the server, the client and the pad need.
var Game = core.Must(core.NewGame(core.Info{Name: "arena", MinSeats: 2, MaxSeats: Seats}, start, step, over))

// Highlight marks the moments worth seeing in a replay.
func Highlight(event core.Event) string {
	return map[core.EventKind]string{Downed: "down", RoundWon: "round"}[event.Kind]
}

func start(setup *Setup, opening core.Opening) State {
	s := State{Target: 1 + int32(setup.ExtraRounds), Luck: core.NewRand(opening.Seed, 0)}
	for seat := range opening.Seats {
		f := Fighter{Class: setup.Classes[seat] % uint8(len(Classes)), Team: uint8(seat % 2), BulletIDs: core.NewIDs(seat)}
		if setup.Switched[seat] {
			f.Team = 1 - f.Team
		}
		s.Fighters = append(s.Fighters, f)
	}
	s.beginRound()
	return s
}

func (s *State) beginRound() {
	s.Clock, s.Bullets = 0, s.Bullets[:0]
	var placed [2]int
	for i := range s.Fighters {
		f := &s.Fighters[i]
		f.At = at((2*int(f.Team)-1)*(HalfWidth-50), [Seats]int{-55, 55, 0, 110}[placed[f.Team]])
		f.Facing, f.Health, f.Reload, f.Dashed = f.At.Neg().Angle(), Classes[f.Class].Health, 0, dashCooldown
		placed[f.Team]++
	}
}

func step(s *State, _ *Setup, frame *core.Frame[Input]) {
	if s.Break > 0 {
		if s.Break--; s.Break == 0 && !over(s) {
			s.beginRound()
		}
		s.moveBullets(frame)
		return
	}
	if s.Clock++; s.Clock <= CountdownTicks {
		return
	}
	for seat, input := range frame.Inputs {
		if s.Fighters[seat].Health <= 0 {
			continue
		}
		if frame.Marks.Of(seat) != core.Present {
			input = s.bot(seat)
		}
		s.Fighters[seat].move(input)
		s.fire(seat, input, frame)
	}
	s.moveBullets(frame)
	s.judgeRound(frame)
}

func over(s *State) bool { return s.Break == 0 && max(s.Wins[0], s.Wins[1]) >= s.Target }

func (f *Fighter) move(input Input) {
	if f.Dashed = min(f.Dashed+1, dashCooldown); input.Dash && f.Dashed == dashCooldown {
		f.Dashed = 0
	}
	push := fixed.Vec{X: fixed.Ratio(input.X, fullPush), Y: fixed.Ratio(input.Y, fullPush)}
	if push != (fixed.Vec{}) {
		f.Facing = push.Angle()
	}
	if f.Dashed < dashTicks {
		push = f.Facing.Unit().Scale(3 * fixed.One)
	} else if push.Len() > fixed.One {
		push = push.Unit()
	}
	f.At = f.At.Add(push.Scale(fixed.Ratio(Classes[f.Class].Speed, 10)))
	const clearance = (PillarRadius + FighterRadius) * fixed.One
	for _, pillar := range Pillars {
		if away := f.At.Sub(pillar); away.Len() < clearance {
			f.At = pillar.Add(away.Angle().Unit().Scale(clearance))
		}
	}
	limit := at(HalfWidth-FighterRadius, HalfHeight-FighterRadius)
	f.At = fixed.Vec{X: min(max(f.At.X, -limit.X), limit.X), Y: min(max(f.At.Y, -limit.Y), limit.Y)}
}

// fire aims at the nearest enemy, so that keys and a single stick are enough.
func (s *State) fire(seat int, input Input, frame *core.Frame[Input]) {
	f := &s.Fighters[seat]
	if f.Reload = max(f.Reload-1, 0); !input.Fire {
		return
	}
	if way, found := s.wayToEnemy(f); found {
		f.Facing = way.Angle()
	}
	if f.Reload > 0 {
		return
	}
	class, aim := Classes[f.Class], f.Facing.Unit()
	bullet := Bullet{f.BulletIDs.Next(), f.At.Add(aim.Scale(FighterRadius * fixed.One)), aim.Scale(fixed.Ratio(class.BulletSpeed, 10))}
	f.Reload, s.Bullets = class.Reload, append(s.Bullets, bullet)
	frame.Emit(core.Event{Kind: Fired, Subject: uint16(seat), Entity: bullet.ID})
}

func (s *State) wayToEnemy(f *Fighter) (way fixed.Vec, found bool) {
	for _, other := range s.Fighters {
		if to := other.At.Sub(f.At); other.Team != f.Team && other.Health > 0 && (!found || to.LenSq() < way.LenSq()) {
			way, found = to, true
		}
	}
	return way, found
}

func (s *State) moveBullets(frame *core.Frame[Input]) {
	flying := s.Bullets[:0]
	for _, bullet := range s.Bullets {
		bullet.At = bullet.At.Add(bullet.Velocity)
		outside := max(bullet.At.X, -bullet.At.X) > HalfWidth*fixed.One || max(bullet.At.Y, -bullet.At.Y) > HalfHeight*fixed.One
		blocked := slices.ContainsFunc(Pillars[:], func(pillar fixed.Vec) bool { return bullet.At.Sub(pillar).Len() < PillarRadius*fixed.One })
		if !outside && !blocked && !s.strike(bullet, frame) {
			flying = append(flying, bullet)
		}
	}
	s.Bullets = flying
}

// strike reports whether a bullet has hit someone. Nobody is hurt in a dash, or once the round is won.
func (s *State) strike(bullet Bullet, frame *core.Frame[Input]) bool {
	shooter := &s.Fighters[bullet.ID.Maker()]
	for seat := range s.Fighters {
		f := &s.Fighters[seat]
		if s.Break > 0 || f.Team == shooter.Team || f.Health <= 0 || f.Dashed < dashTicks || f.At.Sub(bullet.At).Len() > (FighterRadius+2)*fixed.One {
			continue
		}
		event := core.Event{Kind: Hit, Subject: uint16(seat), Entity: bullet.ID}
		if f.Health = max(f.Health-Classes[shooter.Class].Damage, 0); f.Health == 0 {
			event.Kind, f.Deaths, shooter.Kills = Downed, f.Deaths+1, shooter.Kills+1
		}
		frame.Emit(event)
		return true
	}
	return false
}

func (s *State) judgeRound(frame *core.Frame[Input]) {
	var health [2]int32
	for _, f := range s.Fighters {
		health[f.Team] += f.Health
	}
	if min(health[0], health[1]) > 0 && s.Clock < RoundTicks {
		return
	}
	switch s.Break = breakTicks; {
	case health[0] == health[1]:
		s.Winner = uint8(s.Luck.Below(2))
	case health[0] > health[1]:
		s.Winner = 0
	default:
		s.Winner = 1
	}
	s.Wins[s.Winner]++
	frame.Emit(core.Event{Kind: RoundWon, Subject: uint16(s.Winner), Key: uint32(s.Wins[s.Winner])})
}
