package web_test

import (
	"testing"
	"testing/fstest"

	"github.com/retick/retick/client/racing/web"
)

func TestFilesAreOneFlatFolder(t *testing.T) {
	if err := fstest.TestFS(web.Files(), "index.html"); err != nil {
		t.Fatal(err)
	}
}
