package address

import (
	"cmp"
	"sync"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/internal/location"
)

// Public returns a link to a path on the game's server, such as /r/CODE. It works from other devices, which this one's
// own address may not.
func Public(path string) string { return location.Public(path) }

// File returns the URL of one of the pages' files. It is of this page's own build, whatever has been deployed since.
func File(name string) string { return filesFolder() + name }

var filesFolder = sync.OnceValue(func() string { return cmp.Or(dom.Meta("retick-files"), "/") })
