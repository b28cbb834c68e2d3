package online_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/examples/pong/rules"
)

// A client with no engine. An engine calls the body of the loop once a frame.
func Example() {
	s := online.Open(rules.Game.Rules, online.Options{Link: "http://localhost:8080/r/BCDF"})
	defer s.Close()
	for !s.Status().Ended {
		s.Update(rules.Game.Pack(rules.Input{Up: true}))
		if match := s.Match(); match != nil {
			fmt.Println(rules.Game.State(match).Scores)
		}
		time.Sleep(time.Second / 60)
	}
}

func ExampleOptions() {
	online.Open(rules.Game.Rules, online.Options{
		Link: "http://localhost:8080/r/PONG",
		Show: func(status online.Status) { fmt.Println(status.Text) },
	})
	// Output: no room code has 'O' in it
}
