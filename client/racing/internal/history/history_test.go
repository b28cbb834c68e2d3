package history_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/history"
)

func ExampleAdd() {
	var store storage.Store
	for i, lap := range []int{1300, 1250, 0, 1280} {
		fmt.Println(history.Add(&store, history.Race{Key: strconv.Itoa(i), Course: "oval", BestLap: lap}, nil))
	}
	// Output:
	// true
	// true
	// false
	// false
}

func TestOldRacesGoButTheBestLapKeepsItsReplay(t *testing.T) {
	var store storage.Store
	race := func(i int) history.Race { return history.Race{Key: strconv.Itoa(i), Course: "oval", BestLap: 1000 + i} }
	for i := range history.MaxRecent + 2 {
		history.Add(&store, race(i), []byte{byte(i)})
	}
	book := history.Read(&store)
	if len(book.Recent) != history.MaxRecent || book.Recent[0] != race(history.MaxRecent+1) || len(book.Best) != 1 || book.Best[0] != race(0) {
		t.Fatalf("the book is %+v", book)
	}
	for i, want := range []bool{true, false, true} {
		if kept := history.Replay(&store, race(i)) != nil; kept != want {
			t.Errorf("the replay of race %d is kept: %v", i, kept)
		}
	}
}

func TestAddingARaceAgainUpdatesIt(t *testing.T) {
	var store storage.Store
	race := history.Race{Key: "a", Course: "oval", BestLap: 1000}
	history.Add(&store, race, []byte("file"))
	race.ReplayID = "shared"
	history.Add(&store, race, nil)
	book := history.Read(&store)
	if len(book.Recent) != 1 || book.Recent[0] != race || book.Best[0] != race || string(history.Replay(&store, race)) != "file" {
		t.Errorf("the book is %+v", book)
	}
}
