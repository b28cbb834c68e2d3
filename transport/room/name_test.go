package room

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestCleanName(t *testing.T) {
	const family, flag = "👩\u200d👩\u200d👧", "🇳🇴"
	for _, kept := range []string{
		"Ada", "李小龙", "محمد", "می\u200cخواهم", "श्रीमती", "Zoe\u0308", "<i>&amp;</i>", family + "👍🏽❤\ufe0f",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		if got := CleanName(kept); got != kept {
			t.Errorf("%+q became %+q", kept, got)
		}
	}
	for text, want := range map[string]string{
		"\ufeff  Ada \t Byron\r\n":         "Ada Byron",
		"\u202eadA\x1b[2J\x00\xff":         "adA[2J",
		"\u3164\u2800\u200d\u0301":         "",
		"e" + strings.Repeat("\u0301", 99): "e" + strings.Repeat("\u0301", 4),
		strings.Repeat("x", 99):            strings.Repeat("x", 20),
		strings.Repeat(family, 9):          strings.Repeat(family, 6),
		"x" + strings.Repeat(flag, 20):     "x" + strings.Repeat(flag, 14),
	} {
		if got := CleanName(text); got != want {
			t.Errorf("%+q became %+q, not %+q", text, got, want)
		}
	}
}

func FuzzCleanName(f *testing.F) {
	f.Add(" a\u200d \u0301🇳🇴\u202e")
	f.Fuzz(func(t *testing.T, text string) {
		name := CleanName(text)
		if len(name) > maxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || CleanName(name) != name {
			t.Fatalf("%+q became %+q, then %+q", text, name, CleanName(name))
		}
	})
}
