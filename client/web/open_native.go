//go:build !js

package web

import (
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
)

// Open returns a client whose pages follow its updates. A desktop has no pages, so there it is online.Open, and the
// link "solo" plays solo.
func Open(rules *core.Rules, options Options) *online.Client {
	return online.Open(rules, options.Client)
}
