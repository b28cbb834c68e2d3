package theme

// Venue names a circuit that has a look and scenery of its own, because another track has the same theme.
type Venue uint8

// The venues. The zero value is a track that looks as its theme does.
const (
	_ Venue = iota
	// City is towers and fences by night.
	City
	// Polder is tulip fields and windmills.
	Polder
	// Stadium is a bowl of stands at sunset.
	Stadium
	// Runways is bare concrete among parked jets.
	Runways
	// Pinewood is tall trees in a mist.
	Pinewood
	// Arctic is snow under the northern lights.
	Arctic
)

// venues holds the looks by their tracks' ids and themes. A namesake with another theme keeps that one.
var venues = map[string]*Theme{
	"streets harbour": {
		Venue: City, Night: 1, Mist: 0.2,
		Zenith: rgb(0x070a26), Horizon: rgb(0x3c2c6c), Cloud: rgb(0x342c5c),
		SunHeading: -0.5, SunHeight: 1.1, Direct: rgb(0x6c6048), Above: rgb(0x9498bc),
		Land: pair(0x4c4e64, 0x5c5c70), Verge: rgb(0x5c5c70), Sand: rgb(0x74708a), Rock: rgb(0x585c78),
		Asphalt: rgb(0x40435a), Water: rgb(0x14286c), Leaves: trio(0x14684c, 0x207c54, 0x8c3c78),
		Kerb: rgb(0xf0343c), Wall: rgb(0x8c94ac), Hills: 3, Skyline: rgb(0x181838), Peaks: 0.2,
	},
	"eight meadow": {
		Venue:  Polder,
		Zenith: rgb(0x3c98f4), Horizon: rgb(0xe4f4ff), Cloud: rgb(0xffffff),
		SunHeading: -2.4, SunHeight: 0.8, Direct: rgb(0x8c7c58), Above: rgb(0xacb4cc),
		Land: pair(0x4cb048, 0x8cc848), Verge: rgb(0x4cb450), Sand: rgb(0xe0b890), Rock: rgb(0xa49488),
		Asphalt: rgb(0x565b6e), Water: rgb(0x3c98d8), Leaves: trio(0x3c9448, 0x74b444, 0xfff0f4),
		Kerb: rgb(0xe8401c), Wall: rgb(0xff7a1a), Hills: 34, Skyline: rgb(0x84b4c0), Peaks: 0.025,
	},
	"speedway fairground": {
		Venue: Stadium, Night: 0.25,
		Zenith: rgb(0x5c2478), Horizon: rgb(0xff9848), Cloud: rgb(0xff7c6c),
		SunHeading: 0.15, SunHeight: 0.42, Direct: rgb(0xc88c48), Above: rgb(0xb4a0bc),
		Land: pair(0x6ca044, 0xa4ac48), Verge: rgb(0x6ca848), Sand: rgb(0xf0c088), Rock: rgb(0xa07c7c),
		Asphalt: rgb(0x54505e), Water: rgb(0x5a8fe0), Leaves: trio(0x2c8450, 0x489c48, 0x58b858),
		Kerb: rgb(0x2470e8), Wall: rgb(0xe02c34), Hills: 4, Skyline: rgb(0x84345c), Peaks: 0.05,
	},
	"aerodrome airfield": {
		Venue:  Runways,
		Zenith: rgb(0x5c94cc), Horizon: rgb(0xe0e8ec), Cloud: rgb(0xf8fafc),
		SunHeading: -2.2, SunHeight: 0.9, Direct: rgb(0x787058), Above: rgb(0xb4bccc),
		Land: pair(0x84a868, 0xb0bc80), Verge: rgb(0x8cb06c), Sand: rgb(0xc4c0b4), Rock: rgb(0xa0a098),
		Asphalt: rgb(0x8c8e94), Water: rgb(0x5c9cb8), Leaves: trio(0x4c7c48, 0x6c944c, 0x40704c),
		Kerb: rgb(0x20263c), Wall: rgb(0xe0342c), Hills: 2, Skyline: rgb(0x94acb4), Peaks: 0.02,
	},
	"forest forest": {
		Venue: Pinewood, Mist: 0.48,
		Zenith: rgb(0x6c9ca8), Horizon: rgb(0xbcd4c4), Cloud: rgb(0xdce8e0),
		SunHeading: 0.9, SunHeight: 0.62, Direct: rgb(0x847c50), Above: rgb(0x94acac),
		Land: pair(0x34602c, 0x6c5c34), Verge: rgb(0x4c843c), Sand: rgb(0xa88458), Rock: rgb(0x70786c),
		Asphalt: rgb(0x484e58), Water: rgb(0x286c74), Leaves: trio(0x0c3c30, 0x18503c, 0x4c7c30),
		Kerb: rgb(0xf0343c), Wall: rgb(0x7c5434), Hills: 44, Skyline: rgb(0x78a094), Peaks: 0.14,
	},
	"horseshoe alpine": {
		Venue: Arctic, Night: 0.8,
		Zenith: rgb(0x081440), Horizon: rgb(0x2c6490), Cloud: rgb(0x2c4c7c),
		SunHeading: -2.0, SunHeight: 0.9, Direct: rgb(0x405c58), Above: rgb(0x8ca0d0),
		Land: pair(0xc4d4f0, 0xa4c0ec), Verge: rgb(0xbcd0ec), Sand: rgb(0x98a4c0), Rock: rgb(0x586890),
		Asphalt: rgb(0x4c546c), Water: rgb(0x20c8c8), Leaves: trio(0x1c6e54, 0x2a8660, 0x17604e),
		Kerb: rgb(0x8a46e8), Wall: rgb(0x18a8d8), Hills: 60, Skyline: rgb(0x20406c), Peaks: 0.16, Snowy: true,
	},
}
