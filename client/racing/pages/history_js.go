package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/history"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
)

func (a *app) bindHistory() {
	var listed []history.Race
	a.onClick("show-history", func() {
		book := a.History()
		listed = append(book.Best, book.Recent...)
		rows := append(dom.ID("best-laps").Rows("history-row", len(book.Best)), dom.ID("recent").Rows("history-row", len(book.Recent))...)
		for i, row := range rows {
			race := listed[i]
			row.Find("b").SetText(wording.Either(i < len(book.Best), sim.FormatTicks(race.BestLap), race.Summary()))
			row.Find("bdi").SetText(race.Title)
			row.Find("small").SetText(localTime(race.UnixTime))
			kept := a.RecordingOf(race).Exists()
			for _, button := range []string{".watch", ".ghost"} {
				row.Find(button).SetValue(strconv.Itoa(i))
				row.Find(button).Enable(kept)
			}
		}
		dom.ID("history-empty").Show(len(listed) == 0)
		dom.ID("history-lists").Show(len(listed) > 0)
		dom.ID("history").Open()
	})
	a.on("history-lists", "click", func(event dom.Event) {
		button, ok := event.Within("button")
		if !ok {
			return
		}
		dom.ID("history").Close()
		race := listed[int(button.Number())]
		kept := a.RecordingOf(race)
		if _, ghost := event.Within(".ghost"); ghost {
			a.RaceGhost(kept, race.Racer)
		} else {
			a.Watch(kept, route.Replay{Racer: race.Racer + 1})
		}
	})
}

func localTime(unix int64) string {
	date := dom.Window().Get("Date").New(unix * 1000)
	return date.Call("toLocaleString", []any{}, map[string]any{"dateStyle": "medium", "timeStyle": "short"}).String()
}
