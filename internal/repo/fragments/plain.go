package fragments

import (
	"path"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
)

// openGoChangelog reads HashiCorp's format: .changelog/N.txt, with release-note blocks.
func openGoChangelog(_, folder, _ string) (*tool, error) {
	has := func(file string) bool { return isIn(file, folder, ".txt") }
	return &tool{name: "go-changelog", has: has, parse: parsePlain, numbered: folder, keepsFiles: true}, nil
}

// numberOf returns the N of "N.txt" or "_N.txt", or 0.
func numberOf(name string) int {
	number, _ := strconv.Atoi(strings.TrimLeft(strings.TrimSuffix(name, ".txt"), "_"))
	return number
}

func plainFiles(globs []config.Glob) *tool {
	paths := config.NewPathSet(globs)
	has := func(file string) bool { return paths.Has(file) && !isReadmeOrTemplate(file) }
	return &tool{name: "plain files", has: has, parse: parsePlain}
}

func parsePlain(file, text string) (f fragment, err error) {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return f, malformed(file, strings.Count(text[:at], "\n")+1, "the fragment is not text; save it as UTF-8")
	}
	if path.Ext(file) == ".rst" {
		text = fromRST(text)
	}
	f.Text, f.Blocks = strings.TrimSpace(text), true
	return f, nil
}
