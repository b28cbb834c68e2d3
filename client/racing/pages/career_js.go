package pages

import (
	"github.com/retick/retick/client/racing/logbook"
	"github.com/retick/retick/client/racing/paddock"
)

func init() { paddock.Declare(logbook.IndexedDB{}) }
