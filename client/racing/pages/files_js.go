package pages

import (
	"fmt"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim/track"
)

func (a *app) download(r online.Recording) {
	a.Client.Fetch(r, func(r online.Recording) { dom.Download(flow.FileName(r), r.File) })
}

func (a *app) bindFiles() {
	picker := dom.ID("file")
	for button, accepted := range map[string]string{
		"open-file": ".rtk," + track.Extension + "," + championship.Extension, "open-track": track.Extension, "season-import": championship.Extension,
	} {
		dom.ID(button).OnClick(func() {
			picker.SetAttribute("accept", accepted)
			picker.Call("click")
		})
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
