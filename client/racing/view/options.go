package view

import (
	"time"

	"github.com/retick/retick/client/racing/view/internal/camera"
	"github.com/retick/retick/client/racing/view/internal/panel"
)

// MaxViews is the most racers that one screen follows.
const MaxViews = 4

// Options say what a view shows. The zero value chases racer 0.
type Options struct {
	// Follow lists up to MaxViews racers, each of whom gets a part of the screen.
	// With three, the fourth part shows the map and the order.
	Follow  []int
	Camera  Camera
	Mirrors [MaxViews]Mirror
	// ResetKeys names each driver's reset control, for the notice that a stuck car gets.
	ResetKeys [MaxViews]string

	// RacingLine paints the racing line on the road, coloured by braking.
	RacingLine bool
	// Inputs shows the followed driver's controls.
	Inputs bool
	// HidePanel leaves out the instruments, nicknames and mirrors.
	HidePanel bool
	// Touch lays the panel out for a small screen, with its bottom corners clear.
	Touch bool
	// ReducedMotion leaves out camera shake and sweeps, the wider view on a boost, wind lines, blur and pulsing.
	ReducedMotion bool
	// Plain leaves out the glow, blur, colour fringes and vignette, as a slow device does by itself.
	Plain bool
	// Unhurried sheds no detail however long a frame takes, so that a screenshot is the same on any machine.
	Unhurried bool
	// Paused silences the view.
	Paused bool

	// Session names a timed session, as its weekend does. Without it, no first part of qualifying is given a number.
	Session string

	Link Link
	Ping time.Duration

	// Scale fixes how many pixels of the 3D picture are drawn across each pixel of the screen, up to 2.
	// Zero adapts it to the device.
	Scale float64
}

// Camera is where a racer is watched from.
type Camera uint8

// The cameras.
const (
	Chase     = Camera(camera.Chase)
	Cockpit   = Camera(camera.Cockpit)
	Overhead  = Camera(camera.Overhead)
	Trackside = Camera(camera.Trackside)
	// Director cuts between racers and cameras, and ignores whom Options.Follow names.
	Director = Trackside + 1
)

// Mirror says when a driver has a rear-view mirror.
type Mirror uint8

// The choices. MirrorAuto shows it while a rival or a homing item is close behind.
const (
	MirrorAuto Mirror = iota
	MirrorOn
	MirrorOff
)

// Link is the state of the connection.
type Link uint8

// The states. LinkNone, for a race with no connection, shows nothing.
const (
	LinkNone = Link(panel.NoLink)
	LinkGood = Link(panel.GoodLink)
	LinkPoor = Link(panel.PoorLink)
	LinkLost = Link(panel.LostLink)
)
