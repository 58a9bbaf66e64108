package changelog_test

import (
	"os"
	"testing"

	"github.com/relnotes/relnotes/changelog"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, source string) *changelog.Document {
	t.Helper()
	document, err := changelog.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return document
}
