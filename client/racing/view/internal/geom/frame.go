package geom

// Frame places a model: its origin and its three axes, which are square to each other and equally long.
type Frame struct{ Origin, Forward, Left, Up Vec }

// At is the unturned frame at a point.
func At(origin Vec) Frame { return Frame{origin, Vec{X: 1}, Vec{Y: 1}, Vec{Z: 1}} }

// Facing is the level frame at a point with a heading.
func Facing(origin Vec, heading float32) Frame {
	forward := Heading(heading)
	return Frame{origin, forward, Vec{-forward.Y, forward.X, 0}, Vec{Z: 1}}
}

// Looking is the frame at a point that faces along a direction, without roll.
func Looking(origin, direction Vec) Frame {
	forward := direction.Unit()
	left := Up(1).Cross(forward).Unit()
	return Frame{origin, forward, left, forward.Cross(left)}
}

// Point takes a model's point into the world.
func (f *Frame) Point(p Vec) Vec {
	return Vec{
		f.Origin.X + f.Forward.X*p.X + f.Left.X*p.Y + f.Up.X*p.Z,
		f.Origin.Y + f.Forward.Y*p.X + f.Left.Y*p.Y + f.Up.Y*p.Z,
		f.Origin.Z + f.Forward.Z*p.X + f.Left.Z*p.Y + f.Up.Z*p.Z,
	}
}

// Resolve gives a world direction's parts along the frame's axes.
func (f *Frame) Resolve(d Vec) Vec { return Vec{d.Dot(f.Forward), d.Dot(f.Left), d.Dot(f.Up)} }

// Moved shifts the frame along its own axes.
func (f Frame) Moved(by Vec) Frame {
	f.Origin = f.Point(by)
	return f
}

// Scaled grows the frame about its origin.
func (f Frame) Scaled(k float32) Frame {
	return Frame{f.Origin, f.Forward.Scale(k), f.Left.Scale(k), f.Up.Scale(k)}
}

// Yawed turns the frame to its left.
func (f Frame) Yawed(angle float32) Frame {
	f.Forward, f.Left = rotate(f.Forward, f.Left, angle)
	return f
}

// Pitched lifts the frame's nose.
func (f Frame) Pitched(angle float32) Frame {
	f.Forward, f.Up = rotate(f.Forward, f.Up, angle)
	return f
}

// Rolled lifts the frame's left side.
func (f Frame) Rolled(angle float32) Frame {
	f.Left, f.Up = rotate(f.Left, f.Up, angle)
	return f
}

func rotate(a, b Vec, angle float32) (Vec, Vec) {
	sin, cos := Sin(angle), Cos(angle)
	return a.Scale(cos).Along(b, sin), b.Scale(cos).Along(a, -sin)
}
