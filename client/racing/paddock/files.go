package paddock

import (
	"fmt"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/job"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/logbook"
)

func (s *screen) exportButton() ui.Node {
	return parts.Button("", "download", "Export", s.idle(s.export))
}

func (s *screen) importButton() ui.Node {
	return parts.Button("", "open", "Import", s.idle(s.AskForFile))
}

func (s *screen) export() {
	b := s.book()
	job.Start(&s.work, job.Progress{Doing: "Exporting…", Cancellable: true}, s.shelf.Exporter(), func(made logbook.Export, _ error) {
		s.exported = b
		s.Download("retick-"+wording.Either(b == nil, "unreadable", "career")+logbook.Extension, made.File)
		if made.Missing > 0 {
			s.Complain("Some replays are missing", fmt.Errorf("The file has every result, but lacks %s that this browser no longer had.", wording.Counted(made.Missing, "replay")))
		}
	})
}

func (s *screen) importFile(name string, file []byte) {
	if s.work.Busy() {
		s.Say("The career is busy. Try again in a moment.")
		return
	}
	b, replays, err := logbook.Import(file)
	if err != nil {
		s.Complain("The career was not imported", fmt.Errorf("%s: %w", name, err))
		return
	}
	s.replace(b, replays)
}

// verify reruns the sessions that came from a file. It goes on from where it last stopped.
func (s *screen) verify() {
	b, read := s.book(), s.shelf.Reader()
	left, imported := b.Unverified()
	done := imported - left
	doing := fmt.Sprintf("Verifying session %d of %d…", done+1, imported)
	shareAt := func(share float64) float64 { return (float64(done) + share) / float64(imported) }
	job.Start(&s.work, job.Progress{Doing: doing, Share: shareAt(0), Cancellable: true}, func(report job.Report) (*logbook.Book, error) {
		return b.Verify(read, func(_ championship.Session, share float64) error { return report(doing, shareAt(share)) })
	}, func(next *logbook.Book, err error) {
		if err != nil {
			s.Complain("The career does not verify", err)
		} else if s.keepAfter(b, next) && left > 1 {
			s.verify()
		}
	})
}

func (s *screen) saveCard() ui.Node {
	left, imported := s.book().Unverified()
	about := "The career is kept in this browser after every session. Export it to move it, or to keep a copy."
	if left > 0 {
		about += fmt.Sprintf(" %d of its results are as a file gave them, and have not been rerun here.", left)
	} else if imported > 0 {
		about += " Every imported session has been rerun, and ends as the file said."
	}
	return ui.New("div.card.wide.career-card", ui.Text("h2", "Your save"), ui.Text("p.hint", about), ui.New("div.buttons",
		s.exportButton(), s.importButton(), ui.If(left > 0, parts.Button("", "again", "Verify", s.idle(s.verify))),
		parts.Button("", "plus", "New career", s.idle(func() { s.Show(Page, draftPlace) })),
	))
}
