package chromium

import "os"

// Test is the part of testing.TB that [Need] uses.
type Test interface {
	Helper()
	Fatal(args ...any)
	Skip(args ...any)
}

// Need returns the browser's path. Without a browser it skips the test, or
// fails it when the environment has CI=true.
func Need(t Test) string {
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
