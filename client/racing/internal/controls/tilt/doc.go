// Package tilt feeds a phone's orientation sensor to a [controls.Wheel].
package tilt
