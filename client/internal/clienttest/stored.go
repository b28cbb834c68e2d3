package clienttest

import (
	"encoding/json"
	"os"
	"strings"
)

// NewTabFrom returns a tab whose browser has what a release left in it, as testdata/stored keeps that. It also
// returns what IndexedDB had, by key.
func (w *World) NewTabFrom(release, path string) (_ *Tab, indexedDB map[string][]byte) {
	var stored struct {
		LocalStorage, SessionStorage map[string]string
		IndexedDB                    map[string][]byte
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/stored/"+release+"/browser.json")), &stored); err != nil {
		w.t.Fatal(err)
	}
	tab := w.NewTab(path)
	for memory, items := range map[*Memory]map[string]string{&tab.lasting: stored.LocalStorage, &tab.tab: stored.SessionStorage} {
		for key, text := range items {
			memory.Set(strings.TrimPrefix(key, "retick."), text)
		}
	}
	return tab, stored.IndexedDB
}
