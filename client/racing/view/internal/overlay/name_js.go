package overlay

import (
	"image"
	"strconv"
	"syscall/js"
)

// rasterise draws a nickname in white with the browser's own text, which knows every script and emoji.
func rasterise(name string) (picture *image.RGBA, width int, err error) {
	canvas := js.Global().Get("document").Call("createElement", "canvas")
	canvas.Set("width", nameRoom)
	canvas.Set("height", nameHeight)
	context := canvas.Call("getContext", "2d", map[string]any{"willReadFrequently": true})
	context.Set("font", "700 "+strconv.Itoa(nameFontSize)+"px system-ui, sans-serif")
	context.Set("fillStyle", "#fff")
	context.Set("textAlign", "left")
	context.Call("fillText", name, 1, nameBaseline)

	pixels := image.NewRGBA(image.Rect(0, 0, nameRoom, nameHeight))
	js.CopyBytesToGo(pixels.Pix, context.Call("getImageData", 0, 0, nameRoom, nameHeight).Get("data"))
	// A canvas gives colours that are not multiplied by their opacity.
	for at := 0; at < len(pixels.Pix); at += 4 {
		p := (*[4]uint8)(pixels.Pix[at:])
		opacity := uint(p[3])
		p[0], p[1], p[2] = uint8(uint(p[0])*opacity/255), uint8(uint(p[1])*opacity/255), uint8(uint(p[2])*opacity/255)
	}
	return pixels, context.Call("measureText", name).Get("width").Int() + 3, nil
}
