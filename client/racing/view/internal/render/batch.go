package render

import (
	"github.com/hajimehoshi/ebiten/v2"
)

// Batch is the triangles of one draw call. Its colours are multiplied by their opacity.
type Batch struct {
	Vertices []ebiten.Vertex
	Indices  []uint32
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() { b.Vertices, b.Indices = b.Vertices[:0], b.Indices[:0] }

// Fan adds a convex polygon of n corners, and returns them for the caller to fill in.
func (b *Batch) Fan(n int) []ebiten.Vertex {
	first, at := len(b.Vertices), len(b.Indices)
	if first+n > cap(b.Vertices) {
		b.grow(n)
	}
	b.Vertices, b.Indices = b.Vertices[:first+n], b.Indices[:at+3*(n-2)]
	indices, hub := b.Indices[at:], uint32(first)
	for corner := hub + 1; len(indices) >= 3; corner++ {
		indices[0], indices[1], indices[2] = hub, corner, corner+1
		indices = indices[3:]
	}
	return b.Vertices[first:]
}

// Quad is Fan(4), without its loop.
func (b *Batch) Quad() *[4]ebiten.Vertex {
	first, at := len(b.Vertices), len(b.Indices)
	if first+4 > cap(b.Vertices) {
		b.grow(4)
	}
	b.Vertices, b.Indices = b.Vertices[:first+4], b.Indices[:at+6]
	fan, hub := (*[6]uint32)(b.Indices[at:]), uint32(first)
	fan[0], fan[1], fan[2], fan[3], fan[4], fan[5] = hub, hub+1, hub+2, hub, hub+2, hub+3
	return (*[4]ebiten.Vertex)(b.Vertices[first:])
}

// grow makes room for n more vertices. There is always room for three indices to each.
func (b *Batch) grow(n int) {
	room := 2*(len(b.Vertices)+n) + 4096
	b.Vertices = append(make([]ebiten.Vertex, 0, room), b.Vertices...)
	b.Indices = append(make([]uint32, 0, 3*room), b.Indices...)
}
