// Package plugin adds a rule to a game that does not import it.
package plugin

import (
	"os"

	_ "github.com/retick/retick/gate/vet/testdata/faulty"
	"github.com/retick/retick/gate/vet/testdata/library"
)

type (
	shell  struct{}
	banana struct{}
	unused struct{}
)

func (shell) Use()  { os.Getpid() } // want io
func (banana) Use() { os.Getpid() } // want io
func (unused) Use() { os.Getpid() }

func newBanana() library.Item { return banana{} }

func init() {
	library.Stock(shell{}, newBanana())
	unused{}.Use()
	library.Register(func() { os.Getpid() })          // want io
	library.DefaultBook().Add(func() { os.Getpid() }) // want io
	library.LazyBook().Add(func() { os.Getpid() })    // want io
	book := library.DefaultBook()
	book.Rules = append(book.Rules, func() { os.Getpid() }) // want io
}
