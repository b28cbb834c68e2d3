package trackbuild

import (
	"fmt"
	"math"
)

// The WGS 84 ellipsoid.
const (
	metresInDegree      = 6378137 * math.Pi / 180
	eccentricitySquared = 0.00669438
)

// position is a place on a recorded centreline.
type position struct {
	longitude, latitude float64
	// height counts only with hasHeight. width is zero where the source gives none.
	height, width float64
	hasHeight     bool
}

// positionAt puts a point that is given in metres beside the equator, where a degree is the same length all over a lap.
func positionAt(p point) position {
	return position{longitude: real(p) / metresInDegree, latitude: imag(p) / (metresInDegree * (1 - eccentricitySquared))}
}

// from returns the metres east and north of an origin.
func (p position) from(origin position) point {
	sin, cos := math.Sincos((origin.latitude + p.latitude) / 2 * math.Pi / 180)
	w := 1 - eccentricitySquared*sin*sin
	east := math.Remainder(p.longitude-origin.longitude, 360) * cos
	north := (p.latitude - origin.latitude) * (1 - eccentricitySquared) / w
	return scale(complex(east, north), metresInDegree/math.Sqrt(w))
}

// moved returns the position a few metres away.
func (p position) moved(by point) position {
	const probe = 1e-4
	metres := position{longitude: p.longitude + probe, latitude: p.latitude + probe}.from(p)
	p.longitude, p.latitude = p.longitude+probe*real(by)/real(metres), p.latitude+probe*imag(by)/imag(metres)
	return p
}

func (p position) checkDegrees() error {
	switch east, north := math.Abs(p.longitude), math.Abs(p.latitude); {
	case east <= 90 && north > 90 && north <= 180:
		return fmt.Errorf("the coordinates (%g, %g) are not degrees of longitude and latitude: are the two swapped?", p.longitude, p.latitude)
	case !(east <= 360 && north <= 90):
		return fmt.Errorf("the coordinates (%.10g, %.10g) are not degrees: export the file in WGS 84 (EPSG:4326)", p.longitude, p.latitude)
	}
	return nil
}
