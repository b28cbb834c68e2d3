package pages

import (
	_ "github.com/retick/retick/client/racing/quickrace" // Each declares its screen.
	_ "github.com/retick/retick/client/racing/trials"
)
