package rules

import "github.com/retick/retick/core/fixed"

// botRange is the distance at which a bot stops closing in, and circles.
const botRange = 110 * fixed.One

// bot plays a seat that has no player, or whose player is away. It goes by the state alone, so every machine agrees.
func (s *State) bot(seat int) Input {
	way, found := s.wayToEnemy(&s.Fighters[seat])
	if !found {
		return Input{}
	}
	rhythm := s.Clock + 37*int32(seat)
	push := way.Angle().Unit().Left()
	if rhythm/100%2 == 0 {
		push = push.Neg()
	}
	if way.Len() > botRange {
		push = push.Add(way.Unit().Scale(2 * fixed.One))
	}
	push = push.Unit().Scale(100 * fixed.One)
	return Input{X: int8(push.X / fixed.One), Y: int8(push.Y / fixed.One), Fire: rhythm%90 < 45 && way.Len() < 2*botRange}
}
