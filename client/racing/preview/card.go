package preview

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/track"
)

var (
	cardBounds = image.Rect(0, 0, 1200, 630)
	mapBounds  = image.Rect(560, 70, 1130, 560)

	night = color.RGBA{0x0e, 0x11, 0x26, 0xff}
	tar   = color.RGBA{0x3a, 0x40, 0x5c, 0xff}
	chalk = color.RGBA{0xf3, 0xf5, 0xff, 0xff}
	gold  = color.RGBA{0xff, 0xd2, 0x3e, 0xff}
)

// nameWidth is the room for a name, between its livery and the map.
const nameWidth = 345

func drawCard(t *track.Track, length string, finishers []verdict.Row) (image.Image, error) {
	typeface, err := opentype.Parse(gobolditalic.TTF)
	if err != nil {
		return nil, err
	}
	c := card{image.NewRGBA(cardBounds), typeface}
	draw.Draw(c.picture, cardBounds, image.NewUniform(night), image.Point{}, draw.Src)
	c.drawTrack(t)
	c.write("Retick", 70, 160, 110, gold)
	if _, err := track.Builtin(t.ID); err == nil {
		c.write(t.Name, 70, 245, 48, chalk)
	}
	c.write(length, 70, 300, 34, chalk)
	for i, s := range finishers {
		y := 410 + 70*i
		at := []point{{150, float64(y - 15)}}
		c.stroke(at, 22, chalk)
		c.stroke(at, 19, sim.Liveries()[s.Livery%sim.LiveryCount].Body)
		c.write(fmt.Sprint(s.Place), 70, y, 44, gold)
		if size := c.fit(s.Name, 38); size > 0 {
			c.write(s.Name, 195, y-12, size, chalk)
			_, mark, _ := strings.Cut(s.Summary(), ", ") // "taken over" or "by a bot"
			c.write(s.Time+"  "+mark, 195, y+14, 24, chalk)
		} else {
			c.write(s.Time, 195, y, 44, chalk)
		}
	}
	return c.picture, nil
}

// card does not embed its image: the drawing packages are fast only when given an *image.RGBA itself.
type card struct {
	picture  *image.RGBA
	typeface *opentype.Font
}

type point struct{ x, y float64 }

func (c card) write(text string, x, y int, size float64, ink color.Color) {
	face, _ := opentype.NewFace(c.typeface, &opentype.FaceOptions{Size: size, DPI: 72}) // It has no error to give.
	(&font.Drawer{Dst: c.picture, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(x, y)}).DrawString(text)
}

// fit returns the largest size, up to a limit, at which a name has room. It is zero for one with a letter that the
// typeface lacks, which is left to the link's text.
func (c card) fit(name string, most float64) float64 {
	for _, letter := range name {
		if glyph, _ := c.typeface.GlyphIndex(nil, letter); glyph == 0 {
			return 0
		}
	}
	face, _ := opentype.NewFace(c.typeface, &opentype.FaceOptions{Size: most, DPI: 72}) // It has no error to give.
	return most * min(1, nameWidth/float64(font.MeasureString(face, name).Ceil()))
}

func (c card) drawTrack(t *track.Track) {
	width, height := (t.Max.X - t.Min.X).Float(), (t.Max.Y - t.Min.Y).Float()
	scale := min(float64(mapBounds.Dx())/width, float64(mapBounds.Dy())/height)
	centre := mapBounds.Min.Add(mapBounds.Max).Div(2)
	var road, bridges []point
	for i := range t.Stations {
		s := &t.Stations[i]
		at := point{
			float64(centre.X) + ((s.Pos.X-t.Min.X).Float()-width/2)*scale,
			float64(centre.Y) - ((s.Pos.Y-t.Min.Y).Float()-height/2)*scale,
		}
		road = append(road, at)
		if s.Flags&track.Bridge != 0 {
			bridges = append(bridges, at)
		}
	}
	radius := min(max(t.Stations[0].Edges[0].Road.Float()*scale, 6), 18)
	c.stroke(road, radius+3, chalk)
	c.stroke(road, radius, tar)
	c.stroke(bridges, radius+3, chalk)
	c.stroke(road[:1], radius+7, gold)
}

// stroke draws a disc at each point. A track's stations are close enough for them to make a line.
func (c card) stroke(points []point, radius float64, ink color.Color) {
	const sides = 24
	var box image.Rectangle
	for _, p := range points {
		box = box.Union(image.Rect(int(p.x-radius), int(p.y-radius), int(p.x+radius)+1, int(p.y+radius)+1))
	}
	box = box.Intersect(cardBounds)
	if box.Empty() {
		return
	}
	shape := vector.NewRasterizer(box.Dx(), box.Dy())
	for _, p := range points {
		p.x, p.y = p.x-float64(box.Min.X), p.y-float64(box.Min.Y)
		shape.MoveTo(float32(p.x+radius), float32(p.y))
		for i := 1; i < sides; i++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
			shape.LineTo(float32(p.x+radius*cos), float32(p.y+radius*sin))
		}
		shape.ClosePath()
	}
	shape.Draw(c.picture, box, image.NewUniform(ink), image.Point{})
}
