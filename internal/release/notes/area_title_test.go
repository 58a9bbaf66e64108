package notes_test

import (
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
)

func TestATitlePlacesAChangeToSharedFiles(t *testing.T) {
	areas := []config.Area{config.PluginArea("plugin/cache"), config.PluginArea("plugin/file"),
		config.PluginArea("plugin/aws"), config.PluginArea("plugin/google")}
	for title, want := range map[string]string{
		"Count the root disk on aws":            "AWS",
		"Share the retries of AWS and Google":   "General",
		"Work with google.golang.org/grpc 2":    "General",
		"Cache the lookups":                     "General",
		"Read the file only once":               "General",
		"Give the cache plugin the TTL":         "cache",
		"Pass the TTL to plugin/cache":          "cache",
		"plugin/file: reload when zones change": "file",
	} {
		if got := entryOf(t, notes.Scope{Areas: areas}, pr{title: title, files: "core/profile.go"}).Area; got != want {
			t.Errorf("%s: got %s, want %s", title, got, want)
		}
	}
}

func TestAnUpdateOfDependenciesIsNotTheAreaThatItTouches(t *testing.T) {
	change := pr{title: "Move to Go 2 and new deps", files: "go.mod cloud/gce/a.go a.go b.go"}
	if got := entryOf(t, notes.Scope{Areas: clouds}, change).Area; got != "General" {
		t.Errorf("got %s", got)
	}
}
