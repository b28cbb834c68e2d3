// Package theme holds the colours, light and lie of the land for each of a track's themes.
package theme

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim/track"
)

// Theme is the look of a track.
type Theme struct {
	Zenith, Horizon, Cloud geom.Colour
	// SunHeading and SunHeight are radians.
	SunHeading, SunHeight float32
	Direct, Above         geom.Colour

	// Land is the two colours that open ground wanders between.
	Land                       [2]geom.Colour
	Verge, Sand, Rock, Asphalt geom.Colour
	Water                      geom.Colour
	Leaves                     [3]geom.Colour
	// Kerb and Wall alternate with white.
	Kerb, Wall geom.Colour

	// Hills is how far the land rises away from the road, in metres.
	Hills float32
	// Skyline is the colour of the far mountains, and Peaks is their height as a slope from the eye.
	Skyline geom.Colour
	Peaks   float32
	Snowy   bool

	// Night runs from 0, by day, to 1. Mist is the share of the eye's reach that it takes away.
	Night, Mist float32
	Venue       Venue
}

// Of returns the look of a track.
func Of(t *track.Track) *Theme {
	if own, ok := venues[t.ID+" "+t.Theme.String()]; ok {
		return own
	}
	return &themes[t.Theme]
}

// Storm is what the heaviest cloud makes of a colour of the sky, by day or night.
func (t *Theme) Storm(byDay uint32) geom.Colour { return rgb(byDay).Mix(rgb(0x1c2034), 0.85*t.Night) }

// Light is the theme's light, which cloud turns grey, and rain close.
func (t *Theme) Light(w render.Weather) render.Light {
	return render.Light{
		Weather: w,
		Sun:     geom.Heading(t.SunHeading).Scale(geom.Cos(t.SunHeight)).Add(geom.Up(geom.Sin(t.SunHeight))),
		Direct:  t.Direct.Mix(rgb(0x24262a), w.Cloud),
		Above:   t.Above.Mix(rgb(0xa0aec2), w.Cloud*(1-t.Night)),
		Below:   t.Above.Mix(rgb(0xe6d8cc), 0.8).Shade(1 - 0.25*w.Cloud - 0.2*t.Night),
		Haze:    t.Horizon.Mix(t.Storm(0x9fadbd), 0.9*w.Cloud),
		Reach:   Reach * (1 - max(t.Mist, 0.4*w.Rain)),
	}
}

// Reach is how far the eye sees on a dry day, in metres.
const Reach = 720

func rgb(hex uint32) geom.Colour { return geom.RGB(hex) }

func pair(a, b uint32) [2]geom.Colour { return [...]geom.Colour{rgb(a), rgb(b)} }

func trio(a, b, c uint32) [3]geom.Colour { return [...]geom.Colour{rgb(a), rgb(b), rgb(c)} }

var themes = [...]Theme{
	track.Meadow: {
		Zenith: rgb(0x1f7cf0), Horizon: rgb(0xc4ecff), Cloud: rgb(0xffffff),
		SunHeading: 2.3, SunHeight: 0.8, Direct: rgb(0x8c7c54), Above: rgb(0xa8b4d0),
		Land: pair(0x5fbe3c, 0xa4d642), Verge: rgb(0x62c443), Sand: rgb(0xf0d48e), Rock: rgb(0x9d9488),
		Asphalt: rgb(0x565b6e), Water: rgb(0x2aa8e0), Leaves: trio(0x2f9e45, 0x6cc23a, 0xffa9c6),
		Kerb: rgb(0xf0343c), Wall: rgb(0x2470e8), Hills: 30, Skyline: rgb(0x5fa3b8), Peaks: 0.09,
	},
	track.Fairground: {
		Zenith: rgb(0x4a3fc0), Horizon: rgb(0xffbe96), Cloud: rgb(0xffd2c4),
		SunHeading: 2.7, SunHeight: 0.5, Direct: rgb(0xc09858), Above: rgb(0xb0acd8),
		Land: pair(0x3fae6a, 0x86c655), Verge: rgb(0x4fba68), Sand: rgb(0xf6cd96), Rock: rgb(0xa08698),
		Asphalt: rgb(0x565a78), Water: rgb(0x5a8fe0), Leaves: trio(0x1f9a72, 0xff7fb0, 0x58b858),
		Kerb: rgb(0xff3f8e), Wall: rgb(0x8a46e8), Hills: 16, Skyline: rgb(0xa066b4), Peaks: 0.11,
	},
	track.Airfield: {
		Zenith: rgb(0x0e8fd0), Horizon: rgb(0xf4f0d4), Cloud: rgb(0xffffff),
		SunHeading: -2.2, SunHeight: 0.85, Direct: rgb(0x907a50), Above: rgb(0xa8b2c8),
		Land: pair(0xe0bc58, 0xb4b84a), Verge: rgb(0xb2bd4c), Sand: rgb(0xf2c884), Rock: rgb(0xc08658),
		Asphalt: rgb(0x666c7a), Water: rgb(0x36b0c8), Leaves: trio(0x4c8f3c, 0x7fa63a, 0x38784a),
		Kerb: rgb(0xff7a1a), Wall: rgb(0xff7a1a), Hills: 7, Skyline: rgb(0xd09478), Peaks: 0.08,
	},
	track.Harbour: {
		Zenith: rgb(0x1462e0), Horizon: rgb(0xbfeeff), Cloud: rgb(0xffffff),
		SunHeading: -1.0, SunHeight: 0.85, Direct: rgb(0x8c7850), Above: rgb(0xb0b6d0),
		Land: pair(0x74b44c, 0xbcc468), Verge: rgb(0x6fbc4c), Sand: rgb(0xf2dcae), Rock: rgb(0xd2b48e),
		Asphalt: rgb(0x515668), Water: rgb(0x0fa6dc), Leaves: trio(0x2a9450, 0x56b040, 0xe8569e),
		Kerb: rgb(0xf0343c), Wall: rgb(0x10a8a0), Hills: 44, Skyline: rgb(0x6a9cc0), Peaks: 0.17,
	},
	track.Forest: {
		Zenith: rgb(0x3a86d8), Horizon: rgb(0xffe8c4), Cloud: rgb(0xfff6e8),
		SunHeading: 0.9, SunHeight: 0.62, Direct: rgb(0xa8844c), Above: rgb(0xa8acc4),
		Land: pair(0x7aa83c, 0xc2ac40), Verge: rgb(0x7cb442), Sand: rgb(0xe4c48c), Rock: rgb(0x8e8478),
		Asphalt: rgb(0x555866), Water: rgb(0x3a98b8), Leaves: trio(0xf08a24, 0xdc4a2c, 0xf4c030),
		Kerb: rgb(0xf0343c), Wall: rgb(0x1f8a54), Hills: 36, Skyline: rgb(0xa88a84), Peaks: 0.12,
	},
	track.Alpine: {
		Zenith: rgb(0x1256d0), Horizon: rgb(0xd4ecff), Cloud: rgb(0xffffff),
		SunHeading: -2.0, SunHeight: 0.7, Direct: rgb(0x84744c), Above: rgb(0xa4b6dc),
		Land: pair(0xf4f8fc, 0xd8e8f6), Verge: rgb(0xe4eef6), Sand: rgb(0xc8c4c0), Rock: rgb(0x78829a),
		Asphalt: rgb(0x4e5468), Water: rgb(0x58c0e0), Leaves: trio(0x1c6e54, 0x2a8660, 0x17604e),
		Kerb: rgb(0xf0343c), Wall: rgb(0xe8303c), Hills: 80, Skyline: rgb(0x6484c0), Peaks: 0.27, Snowy: true,
	},
	track.Fjord: {
		Zenith: rgb(0x1d6ca8), Horizon: rgb(0xd0f2ea), Cloud: rgb(0xf4fffc),
		SunHeading: 1.9, SunHeight: 0.6, Direct: rgb(0x948458), Above: rgb(0xa0b8cc),
		Land: pair(0x36a060, 0x7cbc58), Verge: rgb(0x4cb060), Sand: rgb(0xc4c0ac), Rock: rgb(0x6e7c8c),
		Asphalt: rgb(0x4c5664), Water: rgb(0x10789c), Leaves: trio(0x1a7458, 0x2c8c54, 0x9cc444),
		Kerb: rgb(0x2470e8), Wall: rgb(0xd83838), Hills: 95, Skyline: rgb(0x4a8498), Peaks: 0.22, Snowy: true,
	},
	track.Sea: {
		Zenith: rgb(0x0a8cf0), Horizon: rgb(0xc8fcf8), Cloud: rgb(0xffffff),
		SunHeading: 2.0, SunHeight: 0.95, Direct: rgb(0x7c7050), Above: rgb(0xacb8cc),
		Land: pair(0xf8e4ac, 0xecd494), Verge: rgb(0x74cc58), Sand: rgb(0xf8e4ac), Rock: rgb(0xb8aa98),
		Asphalt: rgb(0x606878), Water: rgb(0x0cc0d8), Leaves: trio(0x22ac54, 0x5cc83c, 0x14945c),
		Kerb: rgb(0xff5a6a), Wall: rgb(0xff5a6a), Hills: 5, Skyline: rgb(0x58b8b8), Peaks: 0.04,
	},
	track.Mountain: {
		Zenith: rgb(0x2a66c8), Horizon: rgb(0xffdcb8), Cloud: rgb(0xfff0e0),
		SunHeading: -0.7, SunHeight: 0.65, Direct: rgb(0xa07c48), Above: rgb(0xa8a8c8),
		Land: pair(0xdc8c50, 0xe8b470), Verge: rgb(0xa8a84c), Sand: rgb(0xeec088), Rock: rgb(0xbc5c3c),
		Asphalt: rgb(0x585464), Water: rgb(0x30a8b8), Leaves: trio(0x3c7c48, 0x62903c, 0x2c6c4c),
		Kerb: rgb(0x2470e8), Wall: rgb(0xf4b81c), Hills: 85, Skyline: rgb(0xb87078), Peaks: 0.2,
	},
}
