package netsim

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/pad"
)

// Client is a machine that runs a session or a pad, with its connection to the host.
type Client struct {
	Process
	// ID names its present connection to the host.
	ID rollback.PeerID
	// One of Session and Pad is set.
	Session *rollback.Session
	Pad     *pad.Sender
	// Up carries packets to the host, and Down from it.
	Up, Down *Link
	// FrameTime is the time between the frames that it draws, by its own clock. It starts as one tick.
	FrameTime time.Duration
	// StepTime is what each step of the rules takes on this machine, and DrawTime the rest of a frame. A frame that
	// takes longer than FrameTime holds up the next: with VSync, to a multiple of FrameTime.
	StepTime, DrawTime time.Duration
	VSync              bool
	// BeforeFrame is the place to give inputs, and AfterFrame to look at a session's output. Either may be nil.
	BeforeFrame func()
	AfterFrame  func(*rollback.Output)
	// Refused, if set, is told when either side gives up with [rollback.ErrTooSlow] or [rollback.ErrTooFar]. The client
	// is then dropped, and stops for good. Without it that is an error of the run.
	Refused func(reason error)

	connected bool
	nextFrame time.Duration
	// steps are those of the session that have been given their time, or -1 while steps take none.
	steps int64
}

// SetConditions changes both directions of the connection.
func (c *Client) SetConditions(conditions Conditions) {
	c.Up.Conditions, c.Down.Conditions = conditions, conditions
}

// Cut starts an outage of both directions. [Link.Cut] does so for one.
func (c *Client) Cut(d time.Duration) {
	c.Up.Cut(c.network.now + d)
	c.Down.Cut(c.network.now + d)
}

func (c *Client) wake() time.Duration { return max(c.nextFrame, c.frozenUntil) }

// frame does what a game does for each frame that it draws.
func (c *Client) frame(now time.Duration) error {
	c.nextFrame = now + c.global(max(c.FrameTime, time.Microsecond))
	for c.connected {
		delivery, ok := c.Down.Receive(now)
		if !ok {
			break
		}
		if err := c.Session.Receive(c.local(max(delivery.At, c.frozenUntil)), delivery.Data); c.refusedBy(err) {
			return nil
		} else if err != nil {
			return c.failed(err)
		}
	}
	if c.BeforeFrame != nil {
		c.BeforeFrame()
	}
	if c.Pad != nil {
		if datagram := c.Pad.Advance(c.local(now)); datagram != nil && c.connected {
			c.Up.Send(now, datagram, false)
		}
		return nil
	}
	output, err := c.Session.Advance(c.local(now))
	if err != nil {
		return c.failed(err)
	}
	stepped := c.spendTime(now)
	for _, packet := range output.Packets {
		if err := c.send(c.Up, stepped, packet); err != nil {
			return err
		}
	}
	if c.AfterFrame != nil {
		c.AfterFrame(output)
	}
	return nil
}

// spendTime charges a frame for its steps and its drawing, and returns when the steps end.
func (c *Client) spendTime(now time.Duration) time.Duration {
	if c.StepTime == 0 && c.DrawTime == 0 {
		c.steps = -1
		return now
	}
	var stepping time.Duration
	steps := c.Session.Stats().Steps
	if c.steps >= 0 {
		stepping = time.Duration(max(steps-c.steps, 0)) * c.StepTime
	}
	c.steps = steps
	busy := stepping + c.DrawTime
	if c.VSync && c.FrameTime > 0 {
		busy = (busy + c.FrameTime - 1) / c.FrameTime * c.FrameTime
	}
	c.nextFrame = max(c.nextFrame, now+c.global(busy))
	return now + stepping
}

func (c *Client) send(link *Link, now time.Duration, packet rollback.Packet) error {
	if !packet.Reliable && len(packet.Data) > rollback.MaxDatagram {
		return c.failed(fmt.Errorf("a datagram has %d bytes", len(packet.Data)))
	}
	if c.connected {
		link.Send(now, packet.Data, packet.Reliable)
	}
	return nil
}

func (c *Client) refusedBy(err error) bool {
	if c.Refused == nil || !errors.Is(err, rollback.ErrTooSlow) && !errors.Is(err, rollback.ErrTooFar) {
		return false
	}
	c.network.Drop(c)
	c.nextFrame = never
	c.Refused(err)
	return true
}

func (c *Client) failed(err error) error {
	if c.Session != nil {
		for seat := range c.Session.Seats().All() {
			return fmt.Errorf("connection %d, of seat %d: %w", c.ID, seat, err)
		}
	}
	return fmt.Errorf("connection %d: %w", c.ID, err)
}
