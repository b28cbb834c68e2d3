package pad_test

import (
	"testing"

	"github.com/retick/retick/rollback/pad"
)

// FuzzCommands holds that nothing a host says makes a pad send a command twice on one connection.
func FuzzCommands(f *testing.F) {
	f.Add([]byte{0x84, 1, 0, 0, 0, 0}, []byte{0x84, 1, 9, 0, 0, 0})
	f.Add([]byte{0x84}, []byte{})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var commands pad.Commands
		if err := commands.Add([]byte("only")); err != nil {
			t.Fatal(err)
		}
		messages := 0
		for _, answer := range [][]byte{nil, first, second} {
			for _ = commands.Receive(answer); commands.Next() != nil; messages++ {
			}
		}
		if messages > 2 {
			t.Errorf("a hello and one command took %d messages", messages)
		}
	})
}
