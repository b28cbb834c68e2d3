package roomcode_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/retick/retick/transport/room/roomcode"
)

func ExampleParse() {
	fmt.Println(roomcode.Parse(" kx bq "))
	// Output: KXBQ <nil>
}

func TestParseForgivesHowACodeIsTyped(t *testing.T) {
	for _, text := range []string{
		"KXBQ", "kxbq", "K X B Q", "kx-bq", "\ufeffKXBQ\r\n", "KX\u00a0BQ", "ｋｘＢＱ",
		"https://example.test/r/kxbq?watch", "/pad/KXBQ/ ",
	} {
		if got, err := roomcode.Parse(text); got != "KXBQ" || err != nil {
			t.Errorf("Parse(%q) = %q, %v", text, got, err)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{"": "four letters", "KXB": "four letters", "KXBQQ": "four letters", "KX0Q": "'0'", "kxaq": "'A'"} {
		if _, err := roomcode.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): got %v, want %s", text, err, want)
		}
	}
}

func TestNewUsesEveryLetterEvenly(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	counts := map[rune]int{}
	for range 50_000 {
		code, err := roomcode.New(random)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range code {
			counts[r]++
		}
	}
	for _, r := range "BCDFGHJKMNPQRSTVWXYZ" {
		if counts[r] < 9_650 || counts[r] > 10_350 {
			t.Errorf("%c came %d times in 200,000", r, counts[r])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("https://example.test/r/kx bq?watch")
	f.Add("https://example.test/r/TM2JD7PFZL23TA3BZNCIRHLB2Y")
	f.Fuzz(func(t *testing.T, text string) {
		code, err := roomcode.Parse(text)
		if err != nil {
			return
		}
		if again, _ := roomcode.Parse(code); again != code || len(code) != roomcode.Length && !roomcode.IsSave(code) {
			t.Fatalf("%q gave %q, then %q", text, code, again)
		}
	})
}
