package outline

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

const maxPlaceholderSize = 200

// The patterns match a block's words as classify.NameOf spells them.
var (
	// nothingPattern says that there are no changes. Its last group says that there are none yet.
	nothingPattern = lazyre.New(`^(?:none|n a|nil|empty|nothing(?: (?:yet|here|new|so far|to report)\b.*?)??|` +
		`(?:there (?:are|were) (?:currently )?|this (?:release|version) (?:has|contains) )?` +
		`no (?:\w+ ){0,2}(?:changes?|entries)(?: (?:were|are) \w+)?(?: in this (?:release|version))?)` +
		`( yet| so far| for now| at the moment)?$`)
	fillerPattern = lazyre.New(`^(|tb[ad]|todo|wip|x{3,}|coming soon|(example|sample) (entry|change)|` +
		`placeholder( entry| for (\w+ ){0,2}(changes|entries|release))?)$`)
	// invitationPattern is a template's line, such as "Your contribution here" or "Add new entries below this line".
	invitationPattern = lazyre.New(`^((note|please|todo) )*((add|put|insert|list|describe|write|document) )?` +
		`((your|new|all|any|unreleased|upcoming|notable|changelog|release|bug|breaking) )*` +
		`(changes?|entry|entries|notes?|contributions?|features?|fix(es)?|items?|description) (go(es)? )?` +
		`(here( pr| newest first)?|(below|above)( this \w+)?|(in|to|under) this section)$|` +
		`^(please |todo )?((add|put|insert|describe|write) )?your (changes?|entry|entries|contributions?)( in this format.*)?$|` +
		`^todo (add|write) (changes|entries|notes)$`)
	// goesHerePattern is such a line as written, perhaps nested under a bullet that serves as a heading.
	goesHerePattern = lazyre.New(`(?i)^([-*+] +)?your \w+ (goes )?here\b.*$`)
	// blankNumberPattern is where a template's entry leaves room for its number, as in "(#XXX)" and "[#PR_NUMBER]".
	blankNumberPattern = lazyre.New(`(?:^|[(\[]|PR )#(?:[xX]{3,4}|N{3,4}|<?(?:PR|pr)(?:[_-]?(?:NUMBER|number))?>?)[)\]:]`)
	// formPattern is the text of such an entry. A real one may also lack its number.
	formPattern = lazyre.New(`^((pr|number|x+|n+|a|short|brief) )*(description|summary|title|your \w+)` +
		`( of (the|your) \w+)?( (here|pr|number|x+|n+))*$`)
	// introPattern is a paragraph that says what Unreleased is for.
	introPattern = lazyre.New(`^(this section|the following|these|changes|all)\b.*\b(not yet (been )?released|` +
		`not been released|unreleased|next release)\b`)
)

// IsPlaceholder reports whether a block only waits for entries, as "- Nothing yet." and "- Your change here." do.
func (f *File) IsPlaceholder(block markdown.Block) bool {
	text := block.Text.In(f.Source)
	if len(text) > maxPlaceholderSize || block.Kind == markdown.Heading || !IsContent(block) ||
		block.Kind == markdown.Other && !strings.HasPrefix(text, ">") {
		return false
	}
	if block.Kind == markdown.Item && strings.ContainsAny(text, "0123456789`") {
		return false
	}
	if title, nested, found := strings.Cut(text, "\n"); found && block.Kind == markdown.Item &&
		classify.TopicOf(title) != "" && goesHerePattern().MatchString(strings.TrimSpace(nested)) {
		return true
	}
	// A template may show the whole form of an entry: "[#xxx](…): Your change here - @you".
	if _, form, found := strings.Cut(text, ": "); block.Kind == markdown.Item && found {
		if words, _, _ := strings.Cut(form, " - "); strings.HasPrefix(classify.NameOf(words), "your ") {
			text = words
		}
	}
	if block.Kind == markdown.Item && len(text) > maxLabelSize {
		return goesHerePattern().MatchString(text)
	}
	name := classify.NameOf(text)
	return goesHerePattern().MatchString(text) || f.isBareTag(block) ||
		nothingPattern().MatchString(name) || fillerPattern().MatchString(name) ||
		invitationPattern().MatchString(name) || classify.TranslatesPlaceholder(name) ||
		blankNumberPattern().MatchString(text) && formPattern().MatchString(name) ||
		block.Kind != markdown.Item && introPattern().MatchString(name)
}

// isBareTag reports whether a list item is a kind with no text yet, such as "[BUGFIX]" or "Added:".
func (f *File) isBareTag(block markdown.Block) bool {
	text := strings.Trim(block.Text.In(f.Source), "*_`.… ")
	return block.Kind == markdown.Item && len(text) < maxLabelSize &&
		(strings.HasSuffix(text, "]") || strings.HasSuffix(text, ":")) && classify.TopicOf(text).Kind()
}

// SaysNothingChanged tells a verdict, such as "No changes", from a placeholder such as "Nothing yet" or "TBD".
func (f *File) SaysNothingChanged(block markdown.Block) bool {
	name := classify.NameOf(block.Text.In(f.Source))
	match := nothingPattern().FindStringSubmatch(name)
	return f.IsPlaceholder(block) && (match != nil && match[1] == "" || classify.TranslatesPlaceholder(name))
}

// IsBlank reports whether a release only waits for entries, with headings, comments and placeholders.
func (f *File) IsBlank(release *Release) bool {
	headings := map[markdown.Block]bool{}
	for _, section := range release.Sections {
		headings[section.Heading] = true
	}
	return !slices.ContainsFunc(release.Body[len(f.Opening(release)):], func(block markdown.Block) bool {
		return IsContent(block) && !headings[block] && !f.IsPlaceholder(block)
	})
}
