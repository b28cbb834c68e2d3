package web

import "testing"

func TestTheInspectorRoundsFloatsAndNothingElse(t *testing.T) {
	for value, want := range map[string]string{
		"-0.9800000000000004": "-0.98", "1.2345678901e-20": "1.234568e-20", "11591756527604031845": "11591756527604031845", `"1.50"`: `"1.50"`,
	} {
		if got := valueCell("", value).Text; got != want {
			t.Errorf("%s is shown as %s", value, got)
		}
	}
}
