package manifest

import (
	"errors"
	"strings"
	"testing"
)

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		format        Format
		text, version string
		allows        bool
		raised        string
	}{
		{NPM, "^1.0.0", "1.1.0", true, "^1.1.0"},
		{NPM, "^0.3.0", "0.4.0", false, "^0.4.0"},
		{NPM, "1.0.0", "1.0.1", false, "1.0.1"},
		{NPM, "^1.0.0", "1.1.0-rc.1", false, "^1.1.0-rc.1"},
		{NPM, "^0.9 || ^1", "2.0.0", false, "^0.9 || ^1 || ^2.0.0"},
		{NPM, "1.x", "2.0.0", false, "^2.0.0"},
		{NPM, "workspace:*", "1.0.1", false, "workspace:*"},
		{NPM, "workspace:^", "1.1.0", true, "workspace:^"},
		{NPM, "workspace:~1.0.0", "1.1.0", false, "workspace:~1.1.0"},
		{NPM, "^1.0.1-beta.1", "1.1.0-beta.1", false, "^1.1.0-beta.1"},
		{NPM, "^1.1.0-next.1", "1.1.0-next.2", true, "^1.1.0-next.2"},
		{NPM, "^1.1.0-next.1", "1.1.0", true, "^1.1.0"},
		{NPM, ">=1.0.0", "2.0.0", true, ">=2.0.0"},
		{NPM, "workspace:@k/core@^1.0.0", "2.0.0", false, "workspace:@k/core@^2.0.0"},
		{NPM, "workspace:core@*", "1.0.1", false, "workspace:core@*"},
		{NPM, "workspace:packages/v2", "1.0.1", false, "workspace:packages/v2"},
		{Cargo, "1.0.1-beta.1", "1.1.0-beta.1", false, "1.1.0-beta.1"},
		{Chart, "^1.0.1-beta.1", "1.1.0-beta.1", true, "^1.1.0-beta.1"},
		{Cargo, "1.0.0", "1.1.0", true, "1.1.0"},
		{Cargo, "0.3", "0.4.1", false, "0.4"},
		{Cargo, "=1.0.0", "1.0.1", false, "=1.0.1"},
		{PyProject, "~=1.0", "1.1.0", true, "~=1.1"},
		{PyProject, "~=1.0.0", "1.1.0", false, "~=1.1.0"},
		{PyProject, "==1.0.0", "1.1.0rc1", false, "==1.1.0rc1"},
		{PyProject, ">=1.0, <2", "2.0.0", false, ">=2.0.0,<3"},
		{Chart, "~1.0.0", "1.1.0", false, "~1.1.0"},
	} {
		r := Range{c.format, c.text}
		if allows, known := r.Allows(c.version, "1.0.0"); !known || allows != c.allows ||
			r.Raised(c.version) != c.raised {
			t.Errorf("%+v: got %v, %v and %q", c, allows, known, r.Raised(c.version))
		}
	}
}

func TestQuery(t *testing.T) {
	data := []byte(`{"a": [{"v": "1"}, {"v": "2"}], "b.c": {"v": "3"}}`)
	for query, want := range map[string]string{
		"$.a[1].v": "2", "$.a[*].v": "1 2", "$['b.c'].v": "3", "a.0.v": "1", "$.x.v": "", "$..v": "3 1 2",
		"$.a[?(@.v=='2')].v": "2", `$.a[?(@.v.value === "1")].v`: "1",
	} {
		values, err := Query("f.json", data, query)
		var texts []string
		for _, value := range values {
			texts = append(texts, value.Text)
		}
		if got := strings.Join(texts, " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", query, got, err, want)
		}
	}
	if _, err := Query("f.json", data, "$.a[?(@.v)].v"); !errors.Is(err, ErrQuery) {
		t.Errorf("a filter gave %v", err)
	}
}

func TestAssigned(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffv1.2.3\r\n": "1.2.3",
		"# Needs 3.10\n__version__: str = '1.2.0b1'\n": "1.2.0b1",
		"Version 1.2.3 of the format\n":                "",
	} {
		if got, _ := Assigned([]byte(text)); got.Text != want {
			t.Errorf("%q: got %q, want %q", text, got.Text, want)
		}
	}
}
