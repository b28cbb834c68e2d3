// Package scene says what there is to draw, without drawing it. A [Race] that is being driven, a
// [Backdrop] behind a menu and a replay each fill in a [smooth.Shot] once a frame. They keep time by what
// has elapsed, however seldom a frame is drawn.
package scene
