package view

import (
	_ "embed"
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
)

//go:embed polish.kage
var polishSource []byte

// What a vertex's alpha asks of the shader.
const (
	gatherPass = iota
	spreadPass
	finishPass
)

// glowRows is the height of the glow's images, so that a glow is as wide on any screen.
const glowRows = 150

// polish adds what a lens would: a glow round bright things, a blur with speed, colour fringes and a vignette.
type polish struct {
	// strength runs from 0, at which nothing here is used, to 1.
	strength float32

	shader *ebiten.Shader
	// plain holds the pictures as they were drawn, bright a small copy of their bright parts, and glow that copy spread out.
	plain, bright, glow *ebiten.Image
	quads               render.Batch
	options             ebiten.DrawTrianglesShaderOptions
}

func (p *polish) compile() (err error) {
	if p.shader, err = ebiten.NewShader(polishSource); err != nil {
		return fmt.Errorf("compiling the lens's shader: %w", err)
	}
	p.options.Blend = ebiten.BlendCopy
	return nil
}

func (p *polish) close() {
	p.shader.Deallocate()
	free(&p.plain)
	free(&p.bright)
	free(&p.glow)
}

// fade brings the polish in over half a second. It goes at once, since the device is then short of time.
func (p *polish) fade(wanted bool) {
	if p.strength = min(p.strength+1.0/30, 1); !wanted {
		p.strength = 0
	}
}

func (p *polish) draw(screen *ebiten.Image, pictures []picture, night float32) {
	full := p.plain.Bounds()
	rows := min(glowRows, full.Dy())
	small := image.Rect(0, 0, min(max(full.Dx()*rows/full.Dy(), 1), 4*rows), rows)
	// By day only white glows, and faintly. By night any strong colour does.
	p.quad(small, full, gatherPass, geom.V(geom.Lerp(0.86, 0.62, night), night, float32(full.Dy())/float32(rows)))
	p.pass(fit(&p.bright, small.Max), p.plain, p.plain)
	p.quad(small, small, spreadPass, geom.Vec{})
	p.pass(fit(&p.glow, small.Max), p.bright, p.plain)

	for i := range pictures {
		picture := &pictures[i]
		lens := geom.V(geom.Lerp(0.3, 0.85, night), picture.blur, 1).Scale(p.strength)
		if picture.mirror {
			lens = geom.Vec{}
		}
		p.quad(picture.place, picture.place, finishPass, lens)
	}
	p.pass(screen, p.plain, p.glow)
}

// quad adds a rectangle of the target that shows one of the source. The shader says what a pass's three figures are.
func (p *polish) quad(to, from image.Rectangle, pass float32, figures geom.Vec) {
	const horizon = 0.42
	corners, middle := p.quads.Quad(), from.Min.Add(from.Max).Div(2)
	for i, corner := range [...]image.Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		corners[i] = ebiten.Vertex{
			DstX: float32(to.Min.X + corner.X*to.Dx()), DstY: float32(to.Min.Y + corner.Y*to.Dy()),
			SrcX: float32(from.Min.X + corner.X*from.Dx()), SrcY: float32(from.Min.Y + corner.Y*from.Dy()),
			ColorR: figures.X, ColorG: figures.Y, ColorB: figures.Z, ColorA: pass,
			Custom0: float32(middle.X), Custom1: float32(from.Min.Y) + horizon*float32(from.Dy()), Custom2: float32(from.Dx()) / 2, Custom3: float32(from.Dy()) / 2,
		}
	}
}

// pass needs two sources even to read one. The glow would otherwise stay bound, and WebGL then refuses to draw on it.
func (p *polish) pass(target, source, glow *ebiten.Image) {
	p.options.Images[0], p.options.Images[1] = source, glow
	target.DrawTrianglesShader32(p.quads.Vertices, p.quads.Indices, p.shader, &p.options)
	p.quads.Reset()
}
