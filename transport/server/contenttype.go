package server

import (
	"mime"
	"net/http"
	"path"
	"strings"
)

// contentTypes come before the system's, which on Windows any installer may have changed. A browser that is told not
// to sniff refuses a style, a script or a program of the wrong type.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".htm": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".wasm": "application/wasm",
	".json": "application/json", ".map": "application/json", ".webmanifest": "application/manifest+json",
	".txt": "text/plain; charset=utf-8", ".xml": "text/xml; charset=utf-8", ".rtk": "application/octet-stream",

	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
	".webp": "image/webp", ".avif": "image/avif", ".ico": "image/vnd.microsoft.icon",

	".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",

	".mp3": "audio/mpeg", ".ogg": "audio/ogg", ".wav": "audio/wav", ".mp4": "video/mp4", ".webm": "video/webm",
}

func contentType(name string, content []byte) string {
	extension := strings.ToLower(path.Ext(name))
	if ours := contentTypes[extension]; ours != "" {
		return ours
	}
	if systems := mime.TypeByExtension(extension); systems != "" {
		return systems
	}
	return http.DetectContentType(content)
}
