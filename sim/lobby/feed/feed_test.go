package feed_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/retick/retick/sim/lobby/feed"
)

func Example() {
	sent := feed.Feed{Place: 2, Item: feed.Star, Flags: feed.ItemReady}
	data := sent.Append(nil)
	got, err := feed.Parse(data)
	fmt.Println(len(data), got.Place, got.Item, got.Flags.Has(feed.ItemReady), err)
	// Output: 35 2 star true <nil>
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("short"))
	f.Add(bytes.Repeat([]byte{0xfe}, 40))
	f.Fuzz(func(t *testing.T, data []byte) {
		if parsed, err := feed.Parse(data); err == nil && !bytes.HasPrefix(data, parsed.Append(nil)) {
			t.Fatalf("%x was read as %+v", data, parsed)
		}
	})
}
