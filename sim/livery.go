package sim

import "image/color"

// LiveryCount is the number of liveries. A larger field wears each more than once.
const LiveryCount = 8

// Livery is a racer's paint. The bodies are the Okabe–Ito colours, which stay apart under the
// common kinds of colour blindness, and each has a pattern of its own besides.
type Livery struct {
	Name         string
	Body, Accent color.RGBA
	Pattern      Pattern
}

// Pattern is how a livery's accent lies on its body.
type Pattern uint8

// The patterns.
const (
	PatternStripe Pattern = iota
	PatternTwinStripe
	PatternChevron
	PatternChecks
	PatternHalves
	PatternHoops
	PatternSpots
	PatternNose
)

// Liveries returns every livery, in the order that Driver.Livery counts them.
func Liveries() [LiveryCount]Livery {
	white, ink := color.RGBA{250, 250, 245, 255}, color.RGBA{28, 30, 38, 255}
	return [LiveryCount]Livery{
		{"Ember", color.RGBA{213, 94, 0, 255}, white, PatternStripe},
		{"Cobalt", color.RGBA{0, 114, 178, 255}, white, PatternTwinStripe},
		{"Lemon", color.RGBA{240, 228, 66, 255}, ink, PatternChevron},
		{"Jade", color.RGBA{0, 158, 115, 255}, white, PatternChecks},
		{"Orchid", color.RGBA{204, 121, 167, 255}, ink, PatternHalves},
		{"Sky", color.RGBA{86, 180, 233, 255}, ink, PatternHoops},
		{"Amber", color.RGBA{230, 159, 0, 255}, ink, PatternSpots},
		{"Onyx", ink, white, PatternNose},
	}
}

// RacerName returns the name of a racer's seat, from a spec's names, or else that of its bot.
func RacerName(seatNames []string, racer int) string {
	if racer < len(seatNames) && seatNames[racer] != "" {
		return seatNames[racer]
	}
	return [MaxRacers]string{
		"Sprocket", "Juniper", "Turbot", "Marzipan", "Gasket", "Pixel", "Nutmeg", "Dynamo", "Quill", "Bramble",
		"Tappet", "Fennel", "Rivet", "Comet", "Wicket", "Saffron", "Gudgeon", "Zephyr", "Pebble", "Halyard",
	}[racer%MaxRacers]
}
