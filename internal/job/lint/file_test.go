package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/finding"
)

// places lints source and returns "line:column rule" for each finding.
func places(t *testing.T, source string, options FileOptions) string {
	t.Helper()
	report, err := File("CHANGELOG.md", []byte(source), options)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, f := range report.Findings {
		all = append(all, fmt.Sprintf("%d:%d %s", f.Line, f.Column, f.Rule))
	}
	return strings.Join(all, ", ")
}

// In these cases "|" is a line end. An empty fixed means that --fix changes nothing.
var fileCases = []struct{ source, want, fixed string }{
	{"## é 1.0.0 - 2019-12-9|- a", "1:14 date-format", "## é 1.0.0 - 2019-12-09|- a"},
	{"## 1.1.0 - 2020-1-9|- a|## 1.0.0 - 2019-2-3|- a", "", ""},
	{"## 1.0.0 - 2023-02-30|- a", "1:12 date-format", ""},
	{"## 1.0.0 (01/02/2024)|- a", "1:11 date-ambiguous", ""},
	{"## 1.1.0|- a|## 1.0.0 - 2020-01-01|- a", "1:4 date-missing", ""},
	{"## 4.0|- a|## 3.0|- a|## 2.0 - 2020-02-01|- a|## 1.0 - 2020-01-01|- a", "", ""},
	{"## 1.0.1 - 2020-01-01|- a|## 1.0.0 - 2020-02-01|- a", "1:12 date-order", ""},
	{"## 1.0.1 - 2020-03-01|- a|## 2.0.0 - 2020-02-01|- a|## 1.0.0 - 2020-01-01|- a", "", ""},
	{"## 2.0.0 - 2020-02-01|- a|## 1.0.1 - 2020-03-01|- a|## 1.0.0 - 2020-01-01|- a", "", ""},
	{"## 1.0.1|- a|## 1.1.0|- a|## 1.0.0|- a", "", ""},
	{"## 1.9.0|- a|## 1.10.0|- a|## 1.8.0|- a", "3:4 version-order", ""},
	{"## 1.0.0|- a|## 2.0.0|- a|## 0.9.0|- a", "3:4 version-order", ""},
	{"## 1.0.0|- a|## 1.1.0|- a|## 1.2.0|- a|## Unreleased", "", ""},
	{"## 1.1.0|- a|## Unreleased|## 1.0.0|- a", "3:4 version-order", ""},
	{"## v1.0.0|- a|## 1.0.0|- b", "1:4 version-duplicate, 3:4 version-duplicate", ""},
	{"## app 1.0.0|- a|## chart 1.0.0|- b", "", ""},
	{"## Unreleased|## Unreleased", "2:4 version-duplicate", ""},
	{"## 1.0.0|## Fixed|- a", "2:1 section-level", "## 1.0.0|### Fixed|- a"},
	{"### 1.0.1|### Bug Fixes|- a|## 1.0.0|### Features|- a", "", ""},
	{"## Unreleased|### Added|## 1.0.0|### Added||### Fixed|- a", "4:5 section-empty", "## Unreleased|### Added|## 1.0.0|### Fixed|- a"},
	{"## 1.0.0", "1:4 section-empty", ""},
	{"## 1.0.0|### Fixed|- a|### FIXED|- b", "4:5 section-repeated", ""},
	{"## 1.0.0|### AWS|#### Fixed|- a|### GCE|#### Fixed|- a", "", ""},
	{"## 1.0.0|### Chnaged|- a|### Depreciated|- b|### Fixtures|- c", "2:5 section-misspelt, 4:5 section-misspelt", ""},
	{"## 1.0.0|- a|- b|- a|- c", "4:3 entry-repeated", "## 1.0.0|- a|- b|- c"},
	{"## 1.0.0|- TODO: say what|- a (#XXXX)|- Remove TODO comments and `#XXXX`", "2:3 placeholder, 3:6 placeholder", ""},
	{"## 1.0.0|- a||```sh|make||## 0.9.0", "4:1 fence-unclosed", ""},
	{"## 1.0.0|```sh|## 0.9.0|```sh|make|```", "2:1 fence-unclosed", ""},
	{"## 1.0.0|```md|## 0.9.0|```", "", ""},
	{"## 1.0.0|- a||<<<<<<< HEAD|- b", "4:1 merge-conflict", ""},
	{"## 1.1.0|- a|##\u00a01.0.0|#12 is fixed|##[0.9.0]|- b", "3:3 heading-broken, 5:3 heading-broken", "## 1.1.0|- a|## 1.0.0|#12 is fixed|## [0.9.0]|- b"},
	{"## 1.0.0|-\u00a0a", "2:2 bullet-broken", "## 1.0.0|- a"},
	{"Just prose.", "1:1 no-releases", ""},
	{"# Cluster Autoscaler 1.1.0||Image: x.test/autoscaler:v1.0.3", "3:26 image-version", ""},
	{"# App 1.1.0||Image: x.test/app:v1.0.3 <!-- relnotes-disable-line image-version -- unchanged -->", "", ""},
	{"## 1.1.0|- Build on x.test/base:3.2.1|### Images|- `x.test/app:1.1.0-alpine`|- x.test/app:1.1|- x.test/app:latest", "", ""},
	{"## 1.0.0|- [#1](https://x.test/pull/12) [#2] [#3](https://x.test/issues/3#note)||[#2]: https://x.test/pull/4", "2:3 link-number, 2:32 link-number", ""},
	{"## 1.0.0|- [#1] [#2] [the guide][g] rows[i][j] [core][cli]||[#1]: /1", "2:8 link-missing, 2:13 link-missing", ""},
	{"## [1.0.0]|- [#1] [GH-2]", "", ""},
	{"## 1.0.0|- [a]||[a]: /1|[A]: /2|[a]: /1", "5:1 link-collision", ""},
	{"## [1.1.0]|- a|## [1.0.0]|- a||[1.0.0]: /compare/v0.9.0...v1.0.0", "1:4 link-missing",
		"## [1.1.0]|- a|## [1.0.0]|- a||[1.1.0]: /compare/v1.0.0...v1.1.0|[1.0.0]: /compare/v0.9.0...v1.0.0"},
	{"## [Unreleased]|## 1.1.0|- a||[Unreleased]: /compare/v1.0.0...HEAD", "5:15 link-stale", "## [Unreleased]|## 1.1.0|- a||[Unreleased]: /compare/v1.1.0...HEAD"},
	{"## [1.1.0]|- a||[1.1.0]: /compare/v0.9.0...v1.0.0|[0.5.0]: /compare/v0.4.0...v0.5.0", "4:10 link-stale, 5:1 link-stale", ""},
	{"## 0.12.1|- **BREAKING CHANGE** a|## 0.12.0|- a", "2:3 version-breaking", ""},
	{"## 0.13.0|- **BREAKING CHANGE** a|## 0.12.0|- a", "", ""},
	{"## 1.1.0||BREAKING CHANGES:||* a|## 1.0.0|- a", "5:3 version-breaking", ""},
	{"## 1.1.0||BREAKING CHANGE: a|## 1.0.0|- a", "3:1 version-breaking", ""},
	{"## 1.0.1|### Changed (BREAKING)|- a|## 1.0.0|- a", "3:3 version-breaking", ""},
	{"## 1.0.1|### BREAKING: no more dial|Use the lever.|## 1.0.0|- a", "3:1 version-breaking", ""},
	{"## 1.0.1|> **BREAKING CHANGE:** a|## 1.0.0|- a", "2:1 version-breaking", ""},
	{"## 1.0.1|### Breaking Changes|There are no breaking changes in this release.|## 1.0.0|- a", "", ""},
	{"## 1.0.1|**Breaking changes:** None||- Wow!: faster|### Non-breaking changes|- a|## 1.0.0|- a", "", ""},
	{"## 1.0.1|- BREAKING: none of the dials turn|## 1.0.0|- a", "2:3 version-breaking", ""},
	{"## 1.0.0 - 24-01-15|- a", "1:12 date-ambiguous", ""},
	{"## 1.1.0 - 2022-03-01|- a|## 1.0.1 - 2023-02-01|- a|## 1.0.0 - 2023-01-01|- a", "1:12 date-order", ""},
	{"## 2.0.0 - 2022-03-01|- a|## 1.0.0 - 2023-01-01|- a", "1:12 date-order", ""},
	{"## 1.2.0 - 2024-03-01|- a|## 1.1.0 - YYYY-MM-DD|- a", "3:4 date-missing", ""},
	{"## 1.2.0 - 2024-03-01|- a|## 1.1.5 - TBD|- a", "", ""},
	{"## 1.1.0-2|- a|## 1.1.0|- a|## 1.0.0|- a", "", ""},
	{"## 1.0.0|1. Restart|2. Wait|3. Restart", "", ""},
	{"## 1.0.0|### Fixed|- a|## Security|Write to us.", "", ""},
	{"# Changelog|### Added|- a|## 1.0.0|- a", "2:1 section-level", ""},
	{"## 1.1.0|- a||<!-- to do||## 1.0.0|- a", "4:1 comment-unclosed", ""},
	{"## 1.0.0|- [`#1`](/pull/2) [!3](/merge_requests/4)", "2:3 link-number, 2:19 link-number", ""},
	{"## [1.1.0]|- a||[1.1.0]: /compare/v1.1.0...v1.1.0", "4:10 link-stale", ""},
	{"## [Unreleased]|## 1.0.1|- a|## 2.0.0|- a||[Unreleased]: /compare/v1.0.0...HEAD", "7:15 link-stale", ""},
	{"## [2.0.0]|- a|## [1.0.1]|- a|## 1.1.0|- a||[1.0.1]: /compare/v1.0.0...v1.0.1", "1:4 link-missing", ""},
	{"<!-- relnotes-disable-next-line -->||## 1.0.0 - 2019-12-9|- a", "", ""},
	{"<!-- relnotes-disable entry-repeated -->|## 1.0.0|- a|- a|## 0.9.0|<!-- relnotes-enable -->|- a|- a", "8:3 entry-repeated",
		"<!-- relnotes-disable entry-repeated -->|## 1.0.0|- a|- a|## 0.9.0|<!-- relnotes-enable -->|- a"},
	{"<!-- relnotes-disable date-fromat -->|## 1.0.0|- `<!-- relnotes-disable x -->`", "1:1 suppression", ""},
}

func TestFileRules(t *testing.T) {
	for _, test := range fileCases {
		for _, saved := range []struct{ start, newline string }{{"", "\n"}, {"\ufeff", "\r\n"}} {
			save := func(text string) string { return saved.start + strings.ReplaceAll(text+"|", "|", saved.newline) }
			source := save(test.source)
			if got := places(t, source, FileOptions{}); got != test.want {
				t.Errorf("%q:\n got %s\nwant %s", source, got, test.want)
			}
			want := source
			if test.fixed != "" {
				want = save(test.fixed)
			}
			if got, _, err := FixFile("CHANGELOG.md", []byte(source), FileOptions{}); string(got) != want || err != nil {
				t.Errorf("fixing %q:\n got %q, %v\nwant %q", source, got, err, want)
			}
		}
	}
}

func TestFileOptions(t *testing.T) {
	const source = "## 1.2.0\n- BREAKING: a\n## 1.1.0\n- [b]\n- [b]\n\n[b]: /1\n[b]: /2\n"
	for want, options := range map[string]FileOptions{
		"2:3 version-breaking, 5:3 entry-repeated, 8:1 link-collision": {Since: "v1.1.0"},
		"2:3 version-breaking":                     {Since: "1.1.5"},
		"5:3 entry-repeated, 8:1 link-collision":   {Policy: changelog.Kubernetes},
		"2:3 version-breaking, 8:1 link-collision": {Severities: finding.Severities{"entry-repeated": finding.Off}},
	} {
		if got := places(t, source, options); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", options, got, want)
		}
	}
	if _, count, _ := FixFile("CHANGELOG.md", []byte(source), FileOptions{Since: "1.2.0"}); count != 0 {
		t.Errorf("fixed %d findings older than Since", count)
	}
}
