package tools

import (
	"testing"
	"time"
)

func FuzzAge(f *testing.F) {
	for text, want := range map[string]time.Duration{
		"180d": 180 * day, " 1.5d ": 36 * time.Hour, "1d12h": 36 * time.Hour, "720h": 30 * day, "60m": time.Hour,
		"6m": 0, "59m59s": 0, "0": 0, "0d": 0, "30": 0, "-1d": 0, "1d-23h": 0, "6mo": 0, "1y": 0, "d": 0, "": 0, "213504d": 0,
	} {
		var got age
		if err := got.Set(text); time.Duration(got) != want || (err == nil) != (want > 0) {
			f.Errorf("%q gives %v, error %v", text, time.Duration(got), err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got age
		if got.Set(text) == nil && time.Duration(got) < time.Hour {
			t.Errorf("%q gives %v", text, time.Duration(got))
		}
	})
}
