package chromium

import "os"

// TB is the part of testing.TB that [Need] uses.
type TB interface {
	Helper()
	Fatal(args ...any)
	Skip(args ...any)
}

// Need returns the browser's path. Without a browser it skips the test, or
// fails it when the environment has CI=true.
func Need(t TB) string {
	t.Helper()
	path, err := Find()
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
	return path
}
