package clienttest

// PushAddress adds an entry to the history, and drops those that Forward would have reached.
func (t *Tab) PushAddress(link string) {
	t.behind, t.URL, t.ahead = append(t.behind, t.URL), link, nil
}

// Depth returns how many entries Back can reach.
func (t *Tab) Depth() int { return len(t.behind) }

// Go is the Back button with -1, and Forward with 1. Back from the first entry sets Left.
func (t *Tab) Go(steps int) {
	move := func(from, to *[]string) {
		last := len(*from) - 1
		*to, t.URL, *from = append(*to, t.URL), (*from)[last], (*from)[:last]
	}
	for ; steps < 0 && len(t.behind) > 0; steps++ {
		move(&t.behind, &t.ahead)
	}
	for ; steps > 0 && len(t.ahead) > 0; steps-- {
		move(&t.ahead, &t.behind)
	}
	t.Left = t.Left || steps < 0
}

// Beside returns a new tab of the same browser, opened at a path.
func (t *Tab) Beside(path string) *Tab {
	other := t.world.NewTab(path)
	other.lasting = t.lasting
	return other
}
