// Package tilt feeds a phone's orientation sensor to a [Wheel].
package tilt
