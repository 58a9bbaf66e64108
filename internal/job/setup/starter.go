package setup

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// SchemaURL is where editors find the config's JSON Schema.
const SchemaURL = "https://raw.githubusercontent.com/relnotes/relnotes/main/docs/relnotes.schema.json"

// Detection is a config as detection would write it.
type Detection struct {
	config.Config
	// Providers has the providers of each of Components.
	Providers [][]config.Area
	// Imported are the other tools' files that were read, and NotImported what they say that Config can't.
	Imported, NotImported []string
}

// hints are the commented examples for what a starter config leaves unset.
var hints = []struct{ key, text string }{
	{"repository", `
# Where the pull requests are, if no remote tells.
# repository: owner/name`},
	{"areas", `
# Provider headings, in order. Detected ones follow, unless detect-areas is false.
# areas:
#   - {name: AWS, paths: [pkg/aws], labels: [aws]}`},
	{"labels", `
# Your own labels, beside kind/bug, enhancement, breaking-change and the like.
# labels:
#   added: [new]
#   breaking: [incompatible]`},
	{"skip", `
# What to leave out, beside NONE, docs, tests and CI.
# skip:
#   labels: [internal]
#   paths: [tools]`},
	{"sections", `
# Your own headings, in order.
# sections:
#   - {title: Enhancements, kinds: [added, changed], labels: [ux]}`},
	{"images", `
# Images, in place of the detected ones; [] for none. In a monorepo, put these under their component.
# images:
#   - name: registry.example/app:v{version}`},
	{"layout", `
# provider, kind, provider-kind or flat.
# layout: kind`},
}

// Starter writes a short config that gives the same notes as no config does.
// Providers stand in comments only, so that new ones are still found.
func Starter(detection Detection) (string, error) {
	detection.Version = config.FormatVersion
	var root yaml.Node
	if err := root.Encode(detection.Config); err != nil {
		return "", err
	}
	var keys []string
	for at := 0; at < len(root.Content); at += 2 {
		key := root.Content[at]
		if keys = append(keys, key.Value); key.Value == "components" {
			key.HeadComment = "Detected from tags and folders."
			for i, component := range root.Content[at+1].Content {
				component.HeadComment = providersComment(detection.Providers[i])
			}
		}
	}

	text, err := yamlfile.Encode(&root)
	for _, hint := range hints {
		if !slices.Contains(keys, hint.key) {
			text += hint.text + "\n"
		}
	}
	return "# yaml-language-server: $schema=" + SchemaURL + "\n" + text, err
}

func providersComment(providers []config.Area) string {
	if len(providers) == 0 || len(providers[0].Paths) == 0 {
		return ""
	}
	const width = 90
	lines := []string{fmt.Sprintf("Providers, found in %s:", path.Dir(string(providers[0].Paths[0])))}
	for i, provider := range providers {
		last := len(lines) - 1
		if i > 0 {
			lines[last] += ","
		}
		if len(lines[last])+len(provider.Name) > width {
			lines = append(lines, provider.Name)
		} else {
			lines[last] += " " + provider.Name
		}
	}
	return strings.Join(lines, "\n")
}
