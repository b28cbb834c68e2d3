package web_test

import (
	"fmt"
	"io/fs"

	"github.com/retick/retick/client/racing/web"
)

func ExampleFiles() {
	fmt.Println(fs.Glob(web.Files(), "*.html"))
	// Output: [index.html pad.html] <nil>
}
