package chromium

import _ "embed"

// TextFaults is a JavaScript expression. In a page it gives a line for each piece of text on show that is cut off,
// spills out of its box or the window, breaks inside a word, or lies over other text. It gives "" if there is none.
// Text that scrolling up or down would reach is not cut, and behind an open dialog nothing counts.
//
//go:embed text.js
var TextFaults string
