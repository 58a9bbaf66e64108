package fragments

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/tomlfile"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// Changesets is the Tool of a project that keeps changesets.
const Changesets = "changesets"

// level is a bump as a fragment spells it. It is "" where the fragment declares none.
type level string

func (l level) isNone() bool { return strings.EqualFold(string(l), "none") }

func (l level) bump() changelog.Bump {
	for bump := changelog.Patch; bump <= changelog.Major; bump++ {
		if strings.EqualFold(strings.TrimSpace(string(l)), bump.String()) {
			return bump
		}
	}
	return 0
}

// Validate refuses a word that is no bump.
func (l level) Validate() error {
	if l.bump() == 0 && !l.isNone() {
		return fmt.Errorf("%q is no bump; write major, minor, patch or none", l)
	}
	return nil
}

var (
	frontMatter = lazyre.New(`\A\s*---[ \t]*\n((?s:.*?\n)??)[ \t]*---[ \t]*(?:\n|\z)`)
	// changesetField is a line that tells changesets' GitHub plugin what to link.
	changesetField = lazyre.New(`(?im)^[ \t]*(?:(?:pr|pull|pull request):[ \t]*#?(\d+)|` +
		`commit:[ \t]*[0-9a-f]{7,}|(?:author|user):[ \t]*@?[\w-]+)[ \t]*$\n?`)
)

// openChangesets reads pre.json, which `changeset pre enter NAME` writes.
func openChangesets(root, _, text string) (*tool, error) {
	prerelease := ""
	if gjson.Get(text, "mode").Str == "pre" {
		prerelease = gjson.Get(text, "tag").Str
	}
	folder := path.Join(root, ".changeset")
	// A prerelease moves the changesets that it has used to pre/.
	pre := path.Join(folder, "pre")
	has := func(file string) bool { return isIn(file, folder, ".md") || isIn(file, pre, ".md") }
	return &tool{name: Changesets, has: has, parse: parseChangeset, prerelease: prerelease}, nil
}

// openKnope reads Knope's change files: changesets that may have a type of the project's own in place of a bump.
func openKnope(root, file, text string) (*tool, error) {
	type settings struct {
		Sections []struct {
			Name  string   `toml:"name"`
			Types []string `toml:"types"`
		} `toml:"extra_changelog_sections"`
	}
	var document struct {
		Package  settings            `toml:"package"`
		Packages map[string]settings `toml:"packages"`
	}
	if err := tomlfile.Decode(file, text, &document); err != nil {
		return nil, err
	}
	parse := func(file, text string) (fragment, error) {
		f, types, err := readChangeset[string](file, text)
		for _, name := range slices.Sorted(maps.Keys(types)) {
			if f.packages[name] = level(types[name]); f.packages[name].Validate() != nil {
				f.packages[name], f.Type = level(changelog.Patch.String()), types[name]
			}
			for _, section := range slices.Concat(document.Package.Sections, document.Packages[name].Sections) {
				if slices.Contains(section.Types, types[name]) {
					f.Section = section.Name
				}
			}
		}
		if bump, ok := f.packages["default"]; ok && len(f.packages) == 1 { // the name of a project's only package
			f.packages, f.Bump, f.Breaking = nil, bump.bump(), bump.bump() == changelog.Major
		}
		return f, err
	}
	has := func(file string) bool { return isIn(file, path.Join(root, ".changeset"), ".md") }
	return &tool{name: "knope", has: has, parse: parse}, nil
}

func parseChangeset(file, text string) (fragment, error) {
	f, bumps, err := readChangeset[level](file, text)
	f.packages = bumps
	return f, err
}

// readChangeset returns the fragment without its packages, and what the front matter says of each.
func readChangeset[T ~string](file, text string) (f fragment, packages map[string]T, err error) {
	f.packages = map[string]level{}
	at := frontMatter().FindStringSubmatchIndex(text)
	if at == nil {
		return f, nil, malformed(file, 1,
			`a changeset starts with lines such as "my-package": patch between two lines of ---`)
	}
	// With the lines before it, so that errors count lines as the file does.
	header := strings.Repeat("\n", strings.Count(text[:at[2]], "\n")) + text[at[2]:at[3]]
	if err := yamlfile.Decode(file, []byte(header), &packages); err != nil {
		return f, nil, err
	}
	for name, bump := range packages {
		if bump == "" {
			line := strings.Count(header[:max(strings.Index(header, name), 0)], "\n") + 1
			return f, nil, malformed(file, line, "%s has no bump; write major, minor, patch or none after it", name)
		}
	}
	summary := text[at[1]:]
	for _, field := range changesetField().FindAllStringSubmatch(summary, -1) {
		if number, err := strconv.Atoi(field[1]); err == nil && f.pr == 0 {
			f.pr = number
		}
	}
	f.Text = strings.TrimSpace(changesetField().ReplaceAllString(summary, ""))
	f.None = len(packages) == 0
	return f, packages, nil
}
