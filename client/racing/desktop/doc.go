// Package desktop shows a race or a replay in a window. It has no menus: its choices are made on
// the command line, and the window's title says what is going on.
package desktop
