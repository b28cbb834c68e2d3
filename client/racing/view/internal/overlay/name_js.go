package overlay

import (
	"image"
	"strconv"
	"syscall/js"
)

// rasterise draws a nickname in white with the browser's own text, which knows every script and emoji.
func rasterise(name string) (picture image.Image, width int, err error) {
	canvas := js.Global().Get("document").Call("createElement", "canvas")
	canvas.Set("width", nameRoom)
	canvas.Set("height", nameHeight)
	context := canvas.Call("getContext", "2d", map[string]any{"willReadFrequently": true})
	context.Set("font", "700 "+strconv.Itoa(nameFontSize)+"px system-ui, sans-serif")
	context.Set("fillStyle", "#fff")
	context.Set("textAlign", "left")
	context.Call("fillText", name, 1, nameBaseline)

	pixels := image.NewNRGBA(image.Rect(0, 0, nameRoom, nameHeight))
	js.CopyBytesToGo(pixels.Pix, context.Call("getImageData", 0, 0, nameRoom, nameHeight).Get("data"))
	return pixels, context.Call("measureText", name).Get("width").Int() + 3, nil
}
