package component_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

func activeNames(t *testing.T, w *workspace.Workspace) string {
	t.Helper()
	active, err := w.Components.Active()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, c := range active.All {
		names = append(names, c.Flag())
	}
	return strings.Join(names, " ")
}

func TestTheNamesakeReplacesTagsWithoutAPrefix(t *testing.T) {
	for name, c := range map[string]struct {
		file         string
		releases     int
		main, active string
	}{
		"a package":    {"kiln/go.mod", 5, "kiln", "kiln"},
		"a newcomer":   {"kiln/go.mod", 4, ".", "kiln ."},
		"only a chart": {"charts/kiln/Chart.yaml=name: kiln\nversion: 2.4.0", 5, ".", "kiln ."},
	} {
		t.Run(name, func(t *testing.T) {
			built := build(t, []string{c.file, "tag v0.3.0"})
			built.SetClock(time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC))
			for i := range c.releases {
				built.Commit("Work")
				built.Tag(fmt.Sprintf("kiln-2.%d.0", i))
			}
			w := open(t, built)
			if main, active := history.Main(w.Components.All).Flag(), activeNames(t, w); main != c.main || active != c.active {
				t.Errorf("the main component is %q, and the active ones are %q", main, active)
			}
		})
	}
}

func TestAFolderThatLostItsManifestIsNotReleased(t *testing.T) {
	built := build(t, []string{"go.mod", "old/go.mod", "old/new/go.mod", "plain/f",
		"tag v1.0.0 old/v0.1.0 old/new/v0.1.0 plain/v0.1.0", "mv old/go.mod old/README", "tag v1.1.0"})
	if got := activeNames(t, open(t, built)); got != "old/new plain ." {
		t.Errorf("got %q", got)
	}
}
