package templates_test

import (
	"fmt"
	"io/fs"

	"github.com/relnotes/relnotes/templates"
)

func Example() {
	names, err := fs.Glob(templates.FS, "*.tmpl")
	if err != nil {
		panic(err)
	}
	fmt.Println(names)
	// Output: [flat.tmpl kind.tmpl parts.tmpl provider-kind.tmpl provider.tmpl]
}
