package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

const (
	sheetColumns            = 3
	thumbWidth, thumbHeight = 640, 360
	captionHeight           = 16
)

// album writes shots to a folder, and a contact sheet for each run of shots in one group.
type album struct {
	folder, group string
	thumbnails    []*image.RGBA
}

func (a *album) add(name string, picture image.Image) error {
	if group, _, _ := strings.Cut(name, "-"); group != a.group {
		if err := a.close(); err != nil {
			return err
		}
		a.group = group
	}
	thumbnail := image.NewRGBA(image.Rect(0, 0, thumbWidth, thumbHeight+captionHeight))
	size := picture.Bounds().Size()
	fitted := image.Rect(0, 0, min(thumbWidth, size.X*thumbHeight/size.Y), min(thumbHeight, size.Y*thumbWidth/size.X))
	draw.Draw(thumbnail, thumbnail.Bounds(), image.Black, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(thumbnail, fitted, picture, picture.Bounds(), draw.Src, nil)
	(&font.Drawer{Dst: thumbnail, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(4, thumbHeight+12)}).DrawString(name)
	a.thumbnails = append(a.thumbnails, thumbnail)
	return a.write(name, picture)
}

// close writes the contact sheet of the shots since the last one.
func (a *album) close() error {
	if len(a.thumbnails) == 0 {
		return nil
	}
	cell, rows := a.thumbnails[0].Bounds(), (len(a.thumbnails)+sheetColumns-1)/sheetColumns
	sheet := image.NewRGBA(image.Rect(0, 0, sheetColumns*cell.Dx(), rows*cell.Dy()))
	for i, thumbnail := range a.thumbnails {
		draw.Draw(sheet, cell.Add(image.Pt(i%sheetColumns*cell.Dx(), i/sheetColumns*cell.Dy())), thumbnail, image.Point{}, draw.Src)
	}
	a.thumbnails = nil
	return a.write("sheet-"+a.group, sheet)
}

func (a *album) write(name string, picture image.Image) error {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(a.folder, name+".png"), encoded.Bytes(), 0o644)
}
