package chromium_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/retick/retick/gate/chromium"
)

type outcome string

func (*outcome) Helper()        {}
func (o *outcome) Fatal(...any) { *o = "failed" }
func (o *outcome) Skip(...any)  { *o = "skipped" }

func TestMissingBrowserSkipsExceptInCI(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]outcome{"": "skipped", "true": "failed"} {
		t.Setenv("CI", ci)
		var got outcome
		chromium.Need(&got)
		if got != want {
			t.Errorf("with CI=%q the test %q, want %q", ci, got, want)
		}
	}
}

func TestSandboxIsOffOnlyForRoot(t *testing.T) {
	if off := slices.Contains(chromium.Flags("profile"), "--no-sandbox"); off != (os.Geteuid() == 0) {
		t.Errorf("--no-sandbox is %v for user %d", off, os.Geteuid())
	}
}

func ExampleFlags() {
	fmt.Println(chromium.Flags("profile")[0])
	// Output: --headless
}
