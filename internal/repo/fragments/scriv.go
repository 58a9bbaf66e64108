package fragments

import (
	"cmp"
	"path"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const scrivFolder = "changelog.d"

var (
	// scrivSection is the same in TOML and INI, as is the one setting that matters here.
	scrivSection   = lazyre.New(`(?m)^\[(?:tool\.)?scriv\][^\n]*((?:\n(?:[^\[\n].*)?)*)`)
	scrivDirectory = lazyre.New(`(?m)^\s*fragment_directory\s*[=:]\s*["']?([^"'\s]+)`)
	// scrivName is how `scriv create` names a fragment: by the day and the time.
	scrivName = lazyre.New(`^\d{8}_`)
)

func openScriv(folder, _, text string) (*tool, error) {
	if !strings.Contains(text, "scriv]") {
		return nil, nil
	}
	section := scrivSection().FindStringSubmatch(text)
	if section == nil {
		return nil, nil
	}
	directory := ""
	if match := scrivDirectory().FindStringSubmatch(section[1]); match != nil {
		directory = match[1]
	}
	directory = path.Join(folder, cmp.Or(directory, scrivFolder))
	has := func(file string) bool { return isIn(file, directory, ".md", ".rst") }
	return &tool{name: "scriv", has: has, parse: parseScriv}, nil
}

// openScrivFolder knows scriv without settings by its fragments' names, since other tools use that folder too.
func openScrivFolder(folder, file, text string) (*tool, error) {
	if text != "" {
		return openScriv(folder, file, text)
	}
	has := func(file string) bool {
		return isIn(file, path.Join(folder, scrivFolder), ".md", ".rst") && scrivName().MatchString(path.Base(file))
	}
	return &tool{name: "scriv", has: has, parse: parseScriv}, nil
}

func parseScriv(file, text string) (f fragment, err error) {
	if strings.EqualFold(path.Ext(file), ".rst") {
		doc, err := markdown.ParseRST(text)
		if err != nil {
			return f, malformed(file, 1, "%v", err)
		}
		f.RST, text = text, doc.Standalone(markdown.Span{End: len(text)})
	}
	f.Text, f.Categories = strings.TrimSpace(text), true
	return f, nil
}
