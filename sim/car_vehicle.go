package sim

import "github.com/retick/retick/core/fixed"

// Vehicle is a kind of circuit car.
type Vehicle uint8

// The vehicles.
const (
	Formula Vehicle = iota
	Truck
	Shifter
	ThreeWheeler
	VehicleCount // how many there are
)

func vehicleNames() []string { return []string{"formula", "truck", "shifter", "three-wheeler"} }

func (v Vehicle) String() string { return nameOf(vehicleNames(), uint8(v)) }

// MarshalText returns the vehicle's name.
func (v Vehicle) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a vehicle's name in any case.
func (v *Vehicle) UnmarshalText(text []byte) error {
	return parseName("vehicle", vehicleNames(), text, (*uint8)(v))
}

// Trim is a vehicle's setup.
type Trim uint8

// The trims. A vehicle without a choice is always balanced.
const (
	BalancedTrim Trim = iota
	GripTrim
	SpeedTrim
	TrimCount // how many there are
)

func trimNames() []string { return []string{"balanced", "grip", "speed"} }

func (t Trim) String() string { return nameOf(trimNames(), uint8(t)) }

// MarshalText returns the trim's name.
func (t Trim) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a trim's name in any case.
func (t *Trim) UnmarshalText(text []byte) error {
	return parseName("setup", trimNames(), text, (*uint8)(t))
}

// VehicleInfo is what a menu or a renderer needs to know of a vehicle.
type VehicleInfo struct {
	Title string
	// Length and Width are those of the body that other cars hit, in metres. Racer.Pos is its middle.
	Length, Width, Wheelbase      fixed.Num
	Gears                         int8
	HasTrims, HasWing, HasBattery bool
}

// Info describes a vehicle, which must be below VehicleCount.
func (v Vehicle) Info() VehicleInfo {
	const cm = metre / 100
	return [VehicleCount]VehicleInfo{
		Formula:      {"Formula car", 500 * cm, 190 * cm, 330 * cm, 8, true, true, true},
		Truck:        {"Racing truck", 560 * cm, 240 * cm, 360 * cm, 5, true, false, true},
		Shifter:      {"Shifter kart", 200 * cm, 140 * cm, 120 * cm, 6, false, false, false},
		ThreeWheeler: {"Three-wheeler", 330 * cm, 145 * cm, 215 * cm, 4, false, false, false},
	}[v]
}

// vehicleOf returns what a racer drives.
func (s *Setup) vehicleOf(racer int) (Vehicle, Trim) {
	driver := s.Driver(racer)
	vehicle := Vehicle(driver.Vehicle)
	if !vehicle.Info().HasTrims {
		return vehicle, BalancedTrim
	}
	return vehicle, Trim(driver.Trim)
}
