// Package roomcode draws and reads the four-letter codes that name rooms.
package roomcode
