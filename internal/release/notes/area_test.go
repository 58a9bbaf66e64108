package notes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/release/notes"
)

var clouds = []config.Area{
	{Name: "AWS", Paths: []config.Glob{"cloud/aws"}, Labels: []string{"ec2"}, Words: []string{"as"}},
	{Name: "Cluster API", Paths: []config.Glob{"cloud/clusterapi"}, Words: []string{"capi"}},
	{Name: "GCE", Paths: []config.Glob{"cloud/gce*"}},
}

func TestArea(t *testing.T) {
	for _, c := range []struct {
		pr
		want string
	}{
		{pr{labels: "Area/Provider/AWS", files: "cloud/gce/a.go"}, "AWS"},
		{pr{labels: "EC2"}, "AWS"},
		{pr{labels: "area/provider/cluster-api"}, "Cluster API"},
		{pr{labels: "provider: vsphere"}, "vSphere"},
		{pr{labels: "area/core"}, "General"},
		{pr{labels: "area/aws,area/capi", files: "cloud/gce/a.go"}, "GCE"},
		{pr{files: "cloud/aws/a.go main.go"}, "AWS"},
		{pr{files: "cloud/gcetasks/a.go"}, "GCE"},
		{pr{files: "cloud/awsx/a.go"}, "General"},
		{pr{files: "cloud/aws/a.go cloud/gce/a_test.go cloud/gce/README.md cloud/gce/examples/a.yaml cloud/gce/vendor/a.go"}, "AWS"},
		{pr{files: "cloud/aws/README.md"}, "AWS"},
		{pr{files: "cloud/aws/a.go" + strings.Repeat(" core.go", 10)}, "General"},
		{pr{title: "go: use the new loops", files: "cloud/aws/a.go a.go b.go"}, "General"},
		{pr{title: "tags: sort them", files: "cloud/aws/a.go"}, "AWS"},
		{pr{files: "cloud/aws/a.go cloud/gce/a.go"}, "General"},
		{pr{title: "Scale Cluster API from zero", files: "cloud/aws/a.go cloud/clusterapi/a.go"}, "Cluster API"},
		{pr{title: "Do as AWS does", files: "cloud/gce/a.go"}, "GCE"},
		{pr{title: "Do as AWS does"}, "General"},
		{pr{title: "Compare AWS groups", files: "compare/aws_groups.go"}, "AWS"},
		{pr{title: "Treat it as gone", files: "cloud/aws/a.go cloud/gce/a.go"}, "General"},
		{pr{title: "as: sort groups"}, "AWS"},
		{pr{title: "[capi] Compare groups"}, "Cluster API"},
	} {
		if got := entryOf(t, notes.Scope{Areas: clouds}, c.pr).Area; got != c.want {
			t.Errorf("%+v: got %s, want %s", c.pr, got, c.want)
		}
	}
}

func TestAreasAndTheirOrder(t *testing.T) {
	off := false
	both := []pr{{title: "gce: sort"}, {title: "Sort"}, {title: "aws: sort"}}
	for name, c := range map[string]struct {
		scope notes.Scope
		prs   []pr
		want  []string
	}{
		"two clouds in titles": {notes.Scope{}, both, []string{"General", "AWS", "GCE"}},
		"one cloud in titles":  {notes.Scope{}, both[:1], []string{"General"}},
		"detection off":        {notes.Scope{Config: config.Config{DetectAreas: &off}}, []pr{{labels: "provider/aws"}}, []string{"General"}},
		"configured first":     {notes.Scope{Config: config.Config{Areas: clouds[2:]}, Areas: clouds}, both, []string{"General", "GCE", "AWS"}},
	} {
		var got []string
		for _, entry := range decide(t, c.scope, c.prs...).Entries {
			got = append(got, entry.Area)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
