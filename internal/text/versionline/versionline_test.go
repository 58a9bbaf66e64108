package versionline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// file is one file through three releases, 1.0.0, 1.1.0 and 1.2.0 unless tags says otherwise.
type file struct {
	// each is its text at every release; see spelled. at replaces that for a release, with "-" for no file.
	each string
	at   map[string]string
	tags string
	// before is its text before the last release's commit, and now after; both default to the last release's.
	before, now string
}

// spelled fills in @v, the numbers @1, @2 and @3, the release's count @n and its date @d.
func spelled(text, release string, count int) string {
	v := version.Parse(release)
	return strings.NewReplacer("@v", release, "@1", decimal(v.Major()), "@2", decimal(v.Minor()), "@3", decimal(v.Patch()),
		"@n", fmt.Sprint(count), "@d", dateOf(count).Format(time.DateOnly)).Replace(text)
}

func dateOf(count int) time.Time { return time.Date(2024, time.Month(count), 10, 0, 0, 0, 0, time.UTC) }

func (f file) history(save func(string) string) (h History, now []byte) {
	tags := strings.Fields(cmp.Or(f.tags, "1.0.0 1.1.0 1.2.0"))
	var last string
	for i, tag := range tags {
		text := spelled(cmp.Or(f.at[tag], f.each), tag, i+1)
		h.Releases = slices.Insert(h.Releases, 0, Release{version.Parse(tag), dateOf(i + 1), func() []byte {
			if text == "-" {
				return nil
			}
			return []byte(save(text))
		}})
		last = text
	}
	h.Before = func() []byte { return []byte(save(cmp.Or(f.before, last))) }
	h.Released = func(v version.Version) bool { return slices.Contains(tags, v.Text) }
	h.Known = tags
	return h, []byte(save(cmp.Or(f.now, last)))
}

var savedAs = map[string]func(string) string{
	"plain":        func(text string) string { return text },
	"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
}

func set(t *testing.T, h History, data []byte, v string) []byte {
	t.Helper()
	lines := Find(h)
	if lines == nil {
		return data
	}
	var edits []manifest.Edit
	for _, e := range lines.Set(data, version.Parse(v), "2024-04-10") {
		edits = append(edits, e.Edit)
	}
	after, err := manifest.Apply(data, edits)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

const pom = "<id>kiln</id>\n<version>%s</version>\n<scm>\n  <tag>%s</tag>\n</scm>\n<id>clay</id>\n<version>1.2.0</version>\n"

func TestSet(t *testing.T) {
	for name, c := range map[string]struct {
		file
		// want is empty if nothing changes.
		to, want string
	}{
		"a constant":       {file: file{each: "VERSION = '@v'\nPROTOCOL = '1.2.0'\n"}, want: "VERSION = '1.3.0'\nPROTOCOL = '1.2.0'\n"},
		"nothing else":     {file: file{each: "@v"}, want: "1.3.0"},
		"several copies":   {file: file{each: "get v@v/kiln-@v-linux.tgz\n"}, want: "get v1.3.0/kiln-1.3.0-linux.tgz\n"},
		"a fourth number":  {file: file{each: "Assembly(@v.0)"}, want: "Assembly(1.3.0.0)"},
		"a line reworded":  {file: file{each: "V = '@v'\n", now: "# New\n  V=\"1.2.0\".freeze\n"}, want: "# New\n  V=\"1.3.0\".freeze\n"},
		"a snapshot":       {file: file{each: "v=@v\n", now: "v=1.2.1-SNAPSHOT\n"}, want: "v=1.3.0\n"},
		"a local suffix":   {file: file{each: "v=@v\n", now: "v=1.2.0+dev\n"}, want: "v=1.3.0\n"},
		"any other suffix": {file: file{each: "v=@v\n", now: "v=1.3.0-wip\n"}, want: "v=1.3.0\n"},
		"a build number":   {file: file{each: "version: @v+@n\n"}, want: "version: 1.3.0+4\n"},
		"one on its own":   {file: file{each: "versionCode @n\nname @v\nsdk 3@n\n"}, want: "versionCode 4\nname 1.3.0\nsdk 33\n"},
		"a date":           {file: file{each: "v: @v\ndate: @d\nsince: 2020-01-10\n"}, want: "v: 1.3.0\ndate: 2024-04-10\nsince: 2020-01-10\n"},
		"macros": {
			file: file{each: "#define MAJOR @1\n// uint8\n#define MINOR @2\n#define PATCH @3\n#define ABI 1\n"}, to: "2.0.1",
			want: "#define MAJOR 2\n// uint8\n#define MINOR 0\n#define PATCH 1\n#define ABI 1\n",
		},
		"a tuple after patches":   {file: file{each: "V = (@1, @2, @3)", tags: "1.2.1 1.2.2 1.2.3"}, want: "V = (1, 3, 0)"},
		"packed":                  {file: file{each: "N @10@20@3\nH 0x0@10@20@3\n"}, to: "1.10.0", want: "N 11000\nH 0x010A00\n"},
		"a series":                {file: file{each: "gem 'kiln', '~> @1.@2'", before: "gem 'kiln', '~> 1.1'"}, want: "gem 'kiln', '~> 1.3'"},
		"a series at a patch":     {file: file{each: "gem 'kiln', '~> @1.@2'", before: "gem 'kiln', '~> 1.1'"}, to: "1.2.1"},
		"a series that kept pace": {file: file{each: "go-version: @1.@2.x"}},
		"the next snapshot": {
			file: file{at: map[string]string{"1.0.0": "s 1.1.0-dev", "1.1.0": "s 1.2.0-dev", "1.2.0": "s 1.3.0-dev"}},
			want: "s 1.4.0-dev",
		},
		"a file that joined": {file: file{each: "version: @v", tags: "1.2.0", before: "version: 0.1.0"}, want: "version: 1.3.0"},
		"a pin at the first": {file: file{each: "clay_version: @v", tags: "1.2.0", before: "clay_version: 1.1.9"}},
		"a placeholder": {
			file: file{
				each: fmt.Sprintf(pom, "@v", "kiln-@v"), before: fmt.Sprintf(pom, "1.2.0-SNAPSHOT", "HEAD"),
				now: fmt.Sprintf(pom, "1.2.1-SNAPSHOT", "HEAD"),
			},
			want: fmt.Sprintf(pom, "1.3.0", "kiln-1.3.0"),
		},
		"a flag": {
			file: file{each: "V = @v\nPre = none\n", before: "V = 1.2.0\nPre = dev\n", now: "V = 1.3.0\nPre = dev\n"},
			want: "V = 1.3.0\nPre = none\n",
		},
		"the release's own commit": {
			file: file{each: "-", at: map[string]string{"1.2.0": "v @v"}, before: "v 1.1.0"}, want: "v 1.3.0",
		},
		"the first release's own commit": {file: file{each: "v @v", tags: "1.2.0", before: "v 1.2.0-dev"}, want: "v 1.3.0"},
		"two releases":                   {file: file{each: "v @v", tags: "1.1.0 1.2.0"}, want: "v 1.3.0"},

		"one release":        {file: file{each: "v @v", tags: "1.2.0"}},
		"a pin that stood":   {file: file{each: "clay 1.2.0"}},
		"a pin that moved":   {file: file{each: "clay @v", at: map[string]string{"1.0.0": "clay 1.0.7"}, before: "clay 1.1.0"}},
		"a pin moved once":   {file: file{each: "clay 1.1.9", at: map[string]string{"1.2.0": "clay @v"}, before: "clay 1.1.9"}},
		"a remark rewritten": {file: file{each: "changed in @v", at: map[string]string{"1.0.0": "text"}}},
		"a remark on prereleases": {file: file{
			each: "until 1.1.0-rc.1", at: map[string]string{"1.2.0-rc.1": "until @v"}, tags: "1.1.0 1.1.1 1.2.0-rc.1",
			before: "until 1.1.0-rc.1",
		}},
		"another's by now": {file: file{each: "v @v", now: "v 0.4.2"}},
		"a new pin": {
			file: file{each: "<id>kiln</id>\n<v>@v</v>\n", now: "<id>clay</id>\n<v>1.2.0</v>\n<id>kiln</id>\n<v>1.2.0</v>\n"},
			want: "<id>clay</id>\n<v>1.2.0</v>\n<id>kiln</id>\n<v>1.3.0</v>\n",
		},
		"a list of releases": {file: file{at: map[string]string{
			"1.0.0": "all:\n- 1.0.0\n", "1.1.0": "all:\n- 1.1.0\n- 1.0.0\n", "1.2.0": "all:\n- 1.2.0\n- 1.1.0\n- 1.0.0\n",
		}}},
		"a list of tuples": {file: file{at: map[string]string{
			"1.0.0": "{1, 0, 0},\n", "1.1.0": "{1, 1, 0},\n{1, 0, 0},\n", "1.2.0": "{1, 2, 0},\n{1, 1, 0},\n{1, 0, 0},\n",
		}}},
		"the release before, further down": {
			file: file{at: map[string]string{
				"1.0.0": "k\nv 1.0.0\nc\nv 7.0\nold\nv 0.9.0", "1.1.0": "k\nv 1.1.0\nc\nv 7.0\nold\nv 1.0.0",
				"1.2.0": "k\nv 1.2.0\nc\nv 7.0\nold\nv 1.1.0",
			}},
			want: "k\nv 1.3.0\nc\nv 7.0\nold\nv 1.1.0",
		},
		"no text": {file: file{each: "\x00 @v"}},
	} {
		for variant, save := range savedAs {
			t.Run(name+", "+variant, func(t *testing.T) {
				h, now := c.history(save)
				want, to := string(now), cmp.Or(c.to, "1.3.0")
				if c.want != "" {
					want = save(c.want)
				}
				got := set(t, h, now, to)
				if string(got) != want {
					t.Errorf("got %q, want %q", got, want)
				}
				if again := set(t, h, got, to); string(again) != string(got) {
					t.Errorf("a second run gave %q", again)
				}
			})
		}
	}
}

func TestReopen(t *testing.T) {
	for name, c := range map[string]struct {
		file
		model, want string
	}{
		"a snapshot": {
			file{each: fmt.Sprintf(pom, "@v", "kiln-@v"), before: fmt.Sprintf(pom, "1.2.0-SNAPSHOT", "HEAD")},
			fmt.Sprintf(pom, "1.2.0-SNAPSHOT", "HEAD"), fmt.Sprintf(pom, "1.3.0-SNAPSHOT", "HEAD"),
		},
		"only what went back": {file{each: "v @v\nget @v\n"}, "v 1.2.0.dev0\nget 1.1.0\n", "v 1.3.0.dev0\nget 1.2.0\n"},
		"numbers and a flag": {
			file{each: "V(@1, @2, @3)\nPre = none\n", before: "V(1, 2, 0)\nPre = dev\n"},
			"V(1, 2, 0)\nPre = dev\n", "V(1, 3, 0)\nPre = dev\n",
		},
	} {
		h, now := c.history(savedAs["plain"])
		lines := Find(h)
		if had, developing := lines.Has([]byte(c.model)); !developing || had.Core() != "1.2.0" {
			t.Errorf("%s: the model has %s, %v", name, had.Text, developing)
		}
		got, err := manifest.Apply(now, lines.Reopen(now, []byte(c.model), version.Parse("1.3.0")))
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func FuzzSet(f *testing.F) {
	f.Add(fmt.Sprintf(pom, "@v", "kiln-@v"), fmt.Sprintf(pom, "1.2.0-dev", "HEAD"), fmt.Sprintf(pom, "1.3.0-wip", "HEAD"))
	f.Add("V(@1, @2, @3) @v+@n @d\nbuild @n", "", "")
	f.Fuzz(func(t *testing.T, each, before, now string) {
		h, data := file{each: each, before: before, now: now}.history(savedAs["plain"])
		set(t, h, data, "1.3.0")
		if lines := Find(h); lines != nil {
			if _, err := manifest.Apply(data, lines.Reopen(data, h.Before(), version.Parse("1.3.0"))); err != nil {
				t.Error(err)
			}
		}
	})
}
