package overlay

import (
	"fmt"
	"image"
	"image/color"

	"github.com/retick/retick/client/racing/view/internal/font"
	"github.com/retick/retick/client/racing/view/internal/geom"
)

// The atlas holds a grid of letters, and below it a row for each nickname. Sizes are pixels.
const (
	atlasWidth = 512
	// A letter's pixels hold how near they are to its strokes, out to letterMargin of the font's units.
	letterScale   = 5
	letterMargin  = 2
	cellSize      = (font.Height+2*letterMargin)*letterScale + 1
	cellsInRow    = atlasWidth / cellSize
	lettersHeight = (len(font.Glyphs)/cellsInRow + 1) * cellSize

	nameHeight   = 36
	nameFontSize = 26
	nameBaseline = 27
	nameRoom     = atlasWidth - 4
)

type atlas struct {
	image      *image.RGBA
	nameWidths []int
}

func letterCell(index int) (left, top int) {
	return 1 + index%cellsInRow*cellSize, 1 + index/cellsInRow*cellSize
}

func nameCell(index int) (left, top int) { return 2, lettersHeight + 2 + index*(nameHeight+2) }

func newAtlas(names []string) (*atlas, error) {
	_, bottom := nameCell(len(names))
	a := &atlas{image: image.NewRGBA(image.Rect(0, 0, atlasWidth, bottom))}
	for i := range font.Glyphs {
		a.addLetter(i)
	}
	for i, name := range names {
		picture, width, err := rasterise(name)
		if err != nil {
			return nil, fmt.Errorf("drawing the nickname %q: %w", name, err)
		}
		// Package image/draw would add to the download.
		left, top := nameCell(i)
		for y := range nameHeight {
			copy(a.image.Pix[a.image.PixOffset(left, top+y):], picture.Pix[y*picture.Stride:][:picture.Stride])
		}
		a.nameWidths = append(a.nameWidths, min(width, nameRoom))
	}
	return a, nil
}

func (a *atlas) addLetter(index int) {
	left, top := letterCell(index)
	for y := range cellSize - 1 {
		for x := range cellSize - 1 {
			p := geom.V((float32(x)+0.5)/letterScale-letterMargin, font.Height+letterMargin-(float32(y)+0.5)/letterScale, 0)
			nearest := float32(letterMargin)
			for _, s := range font.Glyphs[index].Strokes {
				from, run := geom.V(s.X0, s.Y0, 0), geom.V(s.X1-s.X0, s.Y1-s.Y0, 0)
				along := geom.Clamp(p.Sub(from).Dot(run)/(run.Dot(run)+1e-6), 0, 1)
				nearest = geom.Clamp(p.To(from.Along(run, along)), 0, nearest)
			}
			a.image.SetRGBA(left+x, top+y, color.RGBA{A: uint8(255.5 - 255*nearest/letterMargin)})
		}
	}
}
