package pages

import (
	"fmt"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/replay"
)

func (a *app) download(r online.Recording) {
	a.Client.Fetch(r, func(r online.Recording) { dom.Download(flow.FileName(r), r.File) })
}

// bindFiles offers a picker with no filter, since a file is known by what it holds.
func (a *app) bindFiles() {
	picker := dom.ID("file")
	a.Download, a.AskForFile = dom.Download, func() { picker.Call("click") }
	for _, button := range []string{"open-file", "open-track", "season-import"} {
		dom.ID(button).OnClick(a.AskForFile)
	}
	picker.On("change", func(dom.Event) {
		if file, ok := dom.FirstFile(picker.Value); ok {
			a.openFile(file)
		}
		picker.SetValue("") // Picking the same file again is then a change too.
	})
	dom.OnDrop(a.openFile)
}

func (a *app) openFile(file dom.File) {
	name := file.Name()
	dom.Background(func() ([]byte, error) { return file.Read(replay.MaxFileBytes + 1) }, func(data []byte, err error) {
		if err != nil {
			a.Complain("The file cannot be read", fmt.Errorf("%s: %w", name, err))
		} else {
			a.OpenFile(name, data)
		}
		a.refresh()
	})
}
