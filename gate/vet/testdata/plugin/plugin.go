// Package plugin adds a rule to a game that does not import it.
package plugin

import (
	"os"

	_ "github.com/retick/retick/gate/vet/testdata/faulty"
	"github.com/retick/retick/gate/vet/testdata/library"
)

func init() {
	library.Register(func() { os.Getpid() }) // want io
}
