package zoo

import "github.com/retick/retick/core"

// A graph is the state of a game whose bug needs more than [State] has.
type graph[Extra any] struct {
	State
	Extra Extra
}

func startGraph[Extra any](setup *Setup, opening core.Opening) graph[Extra] {
	return graph[Extra]{State: start(setup, opening)}
}

func overGraph[Extra any](s *graph[Extra]) bool { return over(&s.State) }
