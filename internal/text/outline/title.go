package outline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/version"
)

// maxTitleSize is the longest heading that can name a release.
const maxTitleSize = 2000

// Title is what a release's heading says.
type Title struct {
	// Version is zero for unreleased changes, unless the heading names the version they are planned for.
	Version   version.Version
	VersionAt markdown.Span
	// Also lists the further versions of "1.27.0 / 1.27.1".
	Also       []version.Version
	Unreleased bool
	Yanked     bool
	Date       Date
	// Component is the name before the version, or in the heading that the release is listed under.
	Component string
	// Remark is any other words after the version, such as a code name.
	Remark string
}

var (
	versionPattern = lazyre.New(`(?:^|[^\w.]|_)(?:[vV]\.?)?(\d+(?:\.\d+)+(?:[a-zA-Z]\w*)?(?:[-.+][0-9A-Za-z]+)*)`)
	majorPattern   = lazyre.New(`(?i)^\W*(?:v|version |release )(\d{1,3})(?:$|[^\w.-])`)
	monthPattern   = lazyre.New(`\b\d{4}-\d\d-$`)
	markupPattern  = lazyre.New(`</?[a-zA-Z][^<>]*>|:[a-z_+][a-z0-9_+-]*:|\{:? *#[^{}]*\}|https?://\S+`)
	// stagePattern is the remark of a prerelease that is spelled out, as in "2.0.0 Release Candidate 1".
	stagePattern = lazyre.New(`^(candidate|rc|alpha|beta|preview) ?(\d+)$`)
	// pendingPattern, beside a version, says that it is not out yet.
	pendingPattern = lazyre.New(`(?i)\b(un-?released?|not (yet )?released|to be released|tb[acd]|` +
		`in (development|progress)|under development)\b|` +
		`\b(yyyy|x{4}|\d{4})[-./](mm|xx|\?\?|\d\d)[-./](dd|xx|\?\?)|[-(\[/] *(upcoming|pending|wip|next)\W*$`)
	unreleasedPattern = lazyre.New(`^((v ?)?next|upcoming|pending|future|main|master|head|trunk|tip|` +
		`dev|devel|develop|development|in development|in progress|in git|wip|work in progress|tb[acd]|nightly|` +
		`not (yet )?released|to be released)( (release|version|changes|branch))?$|` +
		`^v?x x x( pre ?release)?$|^(current|latest)( changes)?$|^(\S+ ){0,3}un ?released?( \S+){0,3}$`)
)

// Words that introduce a version, and words that show a heading only mentions one.
var (
	versionWords = strings.Fields("v ver version versions release released releases notes tag changelog changes new " +
		"whats what s 版本 on")
	mentionWords = strings.Fields("since between for from to with of in and or after before than until prior " +
		"through up upgrade upgrading update updating migrate migrating migration bump support supports requires " +
		"older earlier previous pre downloads")
)

// readTitle reads a heading's text. It reports false if that can't be a release's.
func (f *File) readTitle(span markdown.Span) (Title, bool) {
	if span.End-span.Start > maxTitleSize {
		return Title{}, false
	}
	text := f.visibleText(span)
	at := findVersion(text)
	if at.Empty() {
		title := Title{Date: findDate(f.Source, text, span.Start)}
		name := blankOut(text, title.Date.Span, span.Start)
		title.Unreleased = namesUnreleased(name) && (title.Date.Empty() || strings.Contains(strings.ToLower(name), "released"))
		return title, title.Unreleased
	}

	title := Title{Version: version.Parse(at.In(text)),
		VersionAt: markdown.Span{Start: span.Start + at.Start, End: span.Start + at.End}}
	text = blankOut(text, at, 0)
	title.Date = findDate(f.Source, text, span.Start)
	text = blankOut(text, title.Date.Whole, span.Start)
	if pending := pendingPattern().FindStringIndex(text); pending != nil {
		title.Unreleased = title.Date.Time.IsZero()
		text = blankOut(text, markdown.Span{Start: pending[0], End: pending[1]}, 0)
	}
	title.readTail(text[at.End:])
	if stage := stagePattern().FindStringSubmatch(title.Remark); stage != nil && title.Version.Stable() {
		title.Version = version.Parse(title.Version.Text + "-" + strings.Replace(stage[1], "candidate", "rc", 1) + "." + stage[2])
	}
	if title.Remark != "" && title.Date.Empty() && classify.TranslatesUnreleased(title.Remark) {
		title.Unreleased, title.Remark = true, ""
	}
	var named bool
	title.Component, named = componentIn(text[:at.Start])
	return title, named
}

// MayNameUnreleased reports whether a line, were it a title, would stand for the unreleased changes.
func MayNameUnreleased(line string) bool {
	const longest = 60
	for _, hidden := range []string{"](", "][", "<!--"} {
		line, _, _ = strings.Cut(line, hidden)
	}
	if strings.HasPrefix(line, "#") {
		line = markupPattern().ReplaceAllString(line, "")
	}
	return len(line) <= longest && namesUnreleased(line)
}

func namesUnreleased(text string) bool {
	name := strings.Join(words(text), " ")
	return unreleasedPattern().MatchString(name) || classify.TranslatesUnreleased(name)
}

// visibleText returns the span's text at its own length, with what readers don't see blanked out.
func (f *File) visibleText(span markdown.Span) string {
	text := span.In(f.Source)
	for _, link := range f.LinksIn(span) {
		if link.Start < span.Start {
			continue
		}
		if _, resolves := f.Target(link); resolves {
			text = blankOut(text, markdown.Span{Start: link.Text.End + 1, End: link.End}, span.Start)
		}
	}
	if comment := strings.Index(text, "<!--"); comment >= 0 {
		text = blankOut(text, markdown.Span{Start: comment, End: len(text)}, 0)
	}
	return markupPattern().ReplaceAllStringFunc(text, func(markup string) string {
		return strings.Repeat(" ", len(markup))
	})
}

// blankOut replaces with spaces as much of a span as lies in text, which starts at offset.
func blankOut(text string, span markdown.Span, offset int) string {
	if span.Start, span.End = max(span.Start, offset), min(span.End, offset+len(text)); span.Start >= span.End {
		return text
	}
	return text[:span.Start-offset] + strings.Repeat(" ", span.End-span.Start) + text[span.End-offset:]
}

func findVersion(text string) markdown.Span {
	matches := versionPattern().FindAllStringSubmatchIndex(text, 2)
	if matches == nil {
		matches = majorPattern().FindAllStringSubmatchIndex(text, 1)
	}
	for i, match := range matches {
		span := markdown.Span{Start: match[2], End: match[3]}
		version := span.In(text)
		if strings.HasSuffix(strings.ToLower(version), ".x") || monthPattern().MatchString(text[:span.Start]) {
			break // a series, or the day's second release in "2024-01-15.2"
		}
		// In "2024.01.15 1.2.0" the first is the date.
		if i+1 < len(matches) && hasYear(version) && !hasYear(text[matches[i+1][2]:matches[i+1][3]]) {
			continue
		}
		return span
	}
	return markdown.Span{}
}

func hasYear(version string) bool {
	parts := strings.Split(version, ".")
	return len(parts) == 3 && slices.ContainsFunc(parts, func(part string) bool {
		return len(part) == 4 && leadingDigits(part) == 4
	})
}

// readTail reads what follows the version, apart from the date.
func (t *Title) readTail(tail string) {
	for {
		rest := strings.TrimLeft(tail, " ]`*")
		if rest == "" || !strings.ContainsAny(rest[:1], "/,&") {
			break
		}
		at := findVersion(rest)
		if at.Empty() || strings.Trim(rest[1:at.Start], " [`*vV") != "" {
			break
		}
		t.Also, tail = append(t.Also, version.Parse(at.In(rest))), rest[at.End:]
	}
	remark := slices.DeleteFunc(words(tail), func(word string) bool {
		yanked := word == "yanked" || word == "retracted" || word == "withdrawn"
		t.Yanked = t.Yanked || yanked
		return yanked || slices.Contains(versionWords, word)
	})
	t.Remark = strings.Join(remark, " ")
}

// componentIn returns the name in the words before a version. It reports false
// where they only mention the version, as in "Upgrading to 2.0".
func componentIn(lead string) (string, bool) {
	var name []string
	introduced := false
	for _, field := range strings.Fields(lead) {
		field = strings.TrimFunc(field, isSeparator)
		for _, suffix := range []string{"-v", "/v", "@v", "_v"} {
			field = strings.TrimSuffix(field, suffix)
		}
		switch word := Letters(field); {
		case word == "":
		case slices.Contains(versionWords, word):
			introduced = true
		case introduced && name == nil && (word == "for" || word == "in"): // "Release notes for", "What's new in"
		case slices.Contains(mentionWords, word):
			return "", false
		default:
			name = append(name, field)
		}
	}
	return strings.Join(name, " "), len(name) <= 5
}

// words returns the runs of letters and digits in text, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Letters returns text's letters and digits in lower case, to compare names by.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
