package release

import (
	"cmp"
	"fmt"

	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/render"
)

// Look is the layout or template that the user chose. An empty field is taken from the config.
type Look struct {
	Layout render.Layout
	// Template is the user's own path, and may lie anywhere.
	Template string
}

// RenderOptions reads the template, if there is one.
func (g *Generator) RenderOptions(look Look) (options render.Options, err error) {
	options = render.Options{
		Layout:       cmp.Or(look.Layout, g.Config.Layout),
		TemplateName: cmp.Or(look.Template, g.Config.Template),
	}
	var file textfile.File
	switch {
	case look.Template != "":
		file, err = g.Dir.Read(look.Template)
	case g.Config.Template != "" && look.Layout == "":
		file, err = g.Files.Read(g.Config.Template)
	default:
		return options, nil
	}
	if err == nil {
		options.Template, err = textfile.Text(file.Data)
	}
	if err != nil {
		return options, fmt.Errorf("reading the template: %w", err)
	}
	if options.Template == "" {
		return options, fmt.Errorf("the template %s is empty; start from one of the built-in ones",
			options.TemplateName)
	}
	return options, nil
}
