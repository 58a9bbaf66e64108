package notes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/lazyre"
)

// The reasons for omitting a change, beside those of history.Void.
const (
	OutsideComponent = "outside-component"
	OutsidePath      = "outside-path"
	None             = "none"
	SkipLabel        = "skip-label"
	SkippedAuthor    = "skipped-author"
	SkippedTitle     = "skipped-title"
	SkippedPath      = "skipped-path"
	DocsOnly         = "docs-only"
	TestsOnly        = "tests-only"
	CIOnly           = "ci-only"
	OwnersOnly       = "owners-only"
	Refactoring      = "refactoring"
	ReleaseChore     = "release-chore"
)

var skipLabels = strings.Fields("releasenotenone none skip skipchangelog nochangelog changelogskip ignoreforrelease skipreleasenotes skipreleasenote noreleasenotes noreleasenote skipnews notrequired")

// internalLabels and internalTypes say that a change is of no concern to users.
var (
	internalLabels = map[string]string{
		"documentation": DocsOnly, "docs": DocsOnly, "test": TestsOnly, "tests": TestsOnly, "flake": TestsOnly,
		"failingtest": TestsOnly, "ci": CIOnly, "refactor": Refactoring, "refactoring": Refactoring,
	}
	internalTypes = map[string]string{"docs": DocsOnly, "test": TestsOnly, "ci": CIOnly, "refactor": Refactoring, "style": Refactoring}
)

const (
	codeNoun    = `\b(?:code|func(?:tion)?s?|methods?|var(?:iable)?s?|imports?|const(?:ant)?s?|interfaces?|structs?|packages?|helpers?|utils?|logic|returns)\b`
	bareVersion = `v?\d+\.\d+[\w.+-]*`
)

var (
	// internalWordings are tried on the lower-case title. They are narrow, since a
	// missing change costs more than an extra line.
	internalWordings = []struct {
		reason  string
		pattern func() *regexp.Regexp
	}{
		{Refactoring, lazyre.New(`^(?:(?:small|minor|some|code) )*(?:refactor|gofmt|go fmt|lint(?:ing)?\b|nits?\b|clean ?ups?$)|\bcode clean|\bdead ?code\b|^fix(?:e[sd]|ing)? (?:\S+ ){0,2}(?:typos?|spelling|lint|linter|linting|golint|comments?|go ?doc)\b|^typos?\b`)},
		{Refactoring, lazyre.New(`^(?:simplif|extract|inline|merge|split|put|clean ?up|reorgani[sz]e|deduplicate)\w*\b.*` + codeNoun)},
		{Refactoring, lazyre.New(`^(?:remove|delete|drop)\w* .*(?:\b(?:unused|useless|redundant)\b.*` + codeNoun + `|` + codeNoun + `.*\b(?:unused|useless|not used)\b)`)},
		{Refactoring, lazyre.New(`^(?:add|fix|sort|remove)\w* (?:(?:a|the|missing|duplicated?) )*imports? (?:to|in|from) \S+\.\w+$`)},
		{DocsOnly, lazyre.New(`^(?:add|fix|update|improve)\w* (?:(?:a|the|some|missing|broken) )*(?:links?|comments?)\b.* in \S+\.(?:go|rs|py|js|ts|java|c)\b`)},
		{TestsOnly, lazyre.New(`^(?:add|fix|update|deflake|improve)\w* (?:(?:a|the|more|some|missing|flaky|failing|broken|unit|e2e|integration|acceptance) )*tests?(?: cases?)?(?:$| (?:for|of|to|in)\b)`)},
	}
	titleTopics = map[fileClass]func() *regexp.Regexp{
		testFile: lazyre.New(`^(?:(?:unit|e2e|acceptance) )?test(?:s|ing)?\b`),
		docsFile: lazyre.New(`^(?:\S+ )?(?:docs|documentation|readme)$|^document\b`),
	}
	// userFacing words keep a change listed whatever else its title says.
	userFacing   = lazyre.New(`--\w|\b(?:flags?|options?|api|param(?:eter)?s?|fields?|metrics?|config\w*|annotations?|labels?|public|exported|crash|panic|bug|support|allow|and (?:fix|add)|to (?:fix|avoid|prevent))\b`)
	releaseTitle = lazyre.New(`^(?:(?:cut|prepare|prep|preparing|tag|release|releasing|version|bump|update|set)(?: (?:for|the|to|release|version))* )*` + bareVersion + `(?: release)?\.?$|^version packages$|^bump (?:the )?version$`)
)

// omission returns why a change is left out, or "" to list it.
func (r *rules) omission(s subject, d *Decision) (reason, rule string) {
	if reason, rule := r.outside(s); reason != "" {
		return reason, rule
	}
	if s.Void != nil {
		return s.Void.Reason, s.Void.Detail
	}
	if reason, rule := r.skipped(s); reason != "" {
		return reason, rule
	}
	if d.Written || d.Entries[0].Breaking || d.Entries[0].Kind == changelog.Security {
		return "", ""
	}
	if reason, rule = internalByFiles(s); reason == "" {
		reason, rule = r.internalByWords(s, d.Entries[0])
	}
	if slices.Contains(r.Config.Skip.Keep, reason) {
		return "", ""
	}
	return reason, rule
}

// Concerns reports whether a change to these files is the component's.
func (s Scope) Concerns(files []git.File) bool {
	return len(s.Component.Paths) == 0 || slices.ContainsFunc(files, func(f git.File) bool { return config.MatchesAny(s.Component.Paths, f.Path) })
}

func (r *rules) outside(s subject) (reason, rule string) {
	if s.Number == 0 && s.Void != nil && len(s.Files) == 0 {
		return "", ""
	}
	labels := slices.Concat(s.labels...)
	labelled := func(c config.Component) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return namesComponent(c, label) })
	}
	switch other := slices.IndexFunc(r.Others, labelled); {
	case labelled(r.Component):
	case !r.Concerns(s.Files):
		return OutsideComponent, "it changes nothing in " + joinGlobs(r.Component.Paths)
	case other >= 0 && len(r.Component.Paths) == 0 && (r.Component.Name != "" || len(r.Component.Labels) > 0):
		return OutsideComponent, "its label gives it to " + r.Others[other].Name
	}
	if len(r.Limit) > 0 && len(s.files) == 0 {
		return OutsidePath, "it changes nothing in " + joinGlobs(r.Limit)
	}
	return "", ""
}

func joinGlobs(globs []config.Glob) string {
	var names []string
	for _, glob := range globs {
		names = append(names, string(glob))
	}
	return strings.Join(names, ", ")
}

func (r *rules) skipped(s subject) (reason, rule string) {
	if s.written.none != "" {
		return None, s.written.none + " says NONE"
	}
	// A bot labels a backport with an empty block as having no note; the original's note still holds.
	labels := s.labels
	if len(s.written.notes) > 0 {
		labels = [][]string{s.written.labels}
	}
	if label := findLabel(labels, r.Config.Skip.Labels, skipLabels); label != "" {
		return SkipLabel, "the label " + label
	}
	names := []string{s.Author}
	if people := s.People(); len(people) > 0 {
		names = append(names, people[0].Name)
	}
	for _, name := range names {
		if name != "" && slices.ContainsFunc(r.Config.Skip.Authors, func(skipped string) bool { return sameAuthor(skipped, name) }) {
			return SkippedAuthor, "skip.authors has " + name
		}
	}
	for _, pattern := range r.skipTitles {
		if pattern.MatchString(s.Title) {
			return SkippedTitle, "skip.titles has " + pattern.String()
		}
	}
	return "", ""
}

func sameAuthor(a, b string) bool {
	bare := func(name string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "@"), "app/"), "[bot]")
	}
	return strings.EqualFold(bare(a), bare(b))
}

func internalByFiles(s subject) (reason, rule string) {
	counts := map[fileClass]int{}
	for _, file := range s.files {
		counts[file.class]++
	}
	if len(s.files) == 0 {
		return "", ""
	}
	most := s.files[0]
	for _, file := range s.files {
		if counts[file.class] > counts[most.class] {
			most = file
		}
	}
	if counts[source]+counts[dependency] == 0 {
		return string(most.class), "it has no written note and changes no source, only files such as " + most.Path
	}
	// Moving tests or rewriting docs may touch a source file too.
	if topic := titleTopics[most.class]; topic != nil && counts[most.class]*2 > len(s.files) && s.title.typ != "feat" && s.title.typ != "fix" {
		if text := strings.ToLower(s.title.text); topic().MatchString(text) && !userFacing().MatchString(text) {
			return string(most.class), "it has no written note, and both its title and most of its files are about " + strings.TrimSuffix(string(most.class), "-only")
		}
	}
	return "", ""
}

func (r *rules) internalByWords(s subject, entry changelog.Entry) (reason, rule string) {
	bare := strings.ToLower(s.title.bare)
	if r.isReleaseChore(s, bare) {
		return ReleaseChore, "its title only names a version"
	}
	if reason := internalTypes[s.title.typ]; reason != "" {
		return reason, "it has no written note, and the title's type is " + s.title.typ
	}
	if !entry.KindGuessed && entry.Kind != changelog.Changed || entry.Dependency {
		return "", ""
	}
	for _, label := range slices.Concat(s.labels...) {
		if reason := internalLabels[labelKey(label)]; reason != "" && entry.Kind != changelog.Added && entry.Kind != changelog.Fixed {
			return reason, "it has no written note, and the label " + label
		}
	}
	for _, wording := range internalWordings {
		for _, text := range []string{bare, strings.ToLower(s.title.text)} {
			if words := wording.pattern().FindString(text); words != "" && !userFacing().MatchString(text) {
				return wording.reason, "it has no written note, and its title says \"" + words + "\""
			}
		}
	}
	return "", ""
}

// isReleaseChore recognises the commit that sets the version. One that also
// updates dependencies does more than that.
func (r *rules) isReleaseChore(s subject, bare string) bool {
	if !strings.Contains(bare, "version") && !strings.ContainsAny(bare, "0123456789") ||
		slices.ContainsFunc(s.files, func(f classifiedFile) bool {
			return strings.Contains(f.Path, "vendor/") || strings.HasSuffix(f.Path, "go.sum")
		}) ||
		slices.ContainsFunc(s.title.scopes, func(sc scope) bool {
			return !r.saysNothingNew(sc.name, general) && !slices.Contains([]string{"release", "main", "master"}, config.Key(sc.name))
		}) {
		return false
	}
	words := slices.DeleteFunc(strings.Fields(bare), func(word string) bool {
		key := config.Key(word)
		return slices.Contains(r.ownNames, key) || slices.ContainsFunc(strings.Fields(r.Component.Title), func(own string) bool { return config.Key(own) == key })
	})
	title := strings.Join(words, " ")
	// "Update to 1.27" is as likely to be about what the project builds on.
	return releaseTitle().MatchString(title) && !strings.HasPrefix(title, "update to") && !strings.HasPrefix(title, "bump to")
}
