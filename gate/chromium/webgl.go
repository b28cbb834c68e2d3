package chromium

import _ "embed"

// BlankWebGL is a script to run before a page's own. It gives the page a WebGL 2 that accepts every call and draws
// nothing, so the game's drawing code runs and the processor fills no pixels. It finds no fault in a shader.
//
//go:embed webgl.js
var BlankWebGL string
