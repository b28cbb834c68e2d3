package sim

import "image/color"

// LiveryCount is the number of liveries: enough for a full grid to differ. The cars of a team wear the same one.
const LiveryCount = MaxRacers

// Livery is a racer's paint. The first eight bodies are the Okabe–Ito colours, which stay apart under the common
// kinds of colour blindness. No two liveries have both the same pattern and the same accent.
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
	gold, red, aqua := color.RGBA{255, 208, 64, 255}, color.RGBA{216, 32, 48, 255}, color.RGBA{96, 224, 255, 255}
	return [LiveryCount]Livery{
		{"Ember", color.RGBA{213, 94, 0, 255}, white, PatternStripe},
		{"Cobalt", color.RGBA{0, 114, 178, 255}, white, PatternTwinStripe},
		{"Lemon", color.RGBA{240, 228, 66, 255}, ink, PatternChevron},
		{"Jade", color.RGBA{0, 158, 115, 255}, white, PatternChecks},
		{"Orchid", color.RGBA{204, 121, 167, 255}, ink, PatternHalves},
		{"Sky", color.RGBA{86, 180, 233, 255}, ink, PatternHoops},
		{"Amber", color.RGBA{230, 159, 0, 255}, ink, PatternSpots},
		{"Onyx", ink, white, PatternNose},
		{"Crimson", color.RGBA{200, 16, 46, 255}, gold, PatternChevron},
		{"Pearl", color.RGBA{236, 238, 242, 255}, red, PatternTwinStripe},
		{"Violet", color.RGBA{112, 56, 204, 255}, gold, PatternStripe},
		{"Lime", color.RGBA{148, 214, 32, 255}, ink, PatternTwinStripe},
		{"Midnight", color.RGBA{24, 40, 112, 255}, aqua, PatternChevron},
		{"Lagoon", color.RGBA{24, 214, 204, 255}, ink, PatternNose},
		{"Magenta", color.RGBA{232, 32, 144, 255}, white, PatternHoops},
		{"Moss", color.RGBA{20, 88, 48, 255}, gold, PatternHalves},
		{"Pewter", color.RGBA{140, 148, 164, 255}, red, PatternChecks},
		{"Claret", color.RGBA{112, 20, 56, 255}, aqua, PatternSpots},
		{"Peach", color.RGBA{255, 176, 140, 255}, ink, PatternStripe},
		{"Cocoa", color.RGBA{120, 76, 40, 255}, white, PatternHalves},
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
