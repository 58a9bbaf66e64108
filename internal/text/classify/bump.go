package classify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var (
	bumpVerbs = List("bump+, updat+, upgrad+, downgrad+, pin, lock file")
	// movingVerbs can also say that something has a new version, and bumpFillers add nothing to its name.
	movingVerbs = List("bump+, updat+, upgrad+, downgrad+, pin, us+, mov+, switch+, rais+, migrat+")
	bumpFillers = List("the, to, from, up, as, in, with, build, version+, image+, base, builder, docker, " +
		"dockerfile+, tag, dependency")
	dependencyWords = List("deps, dependency, dependencies, mod tidy, go get")
	otherWork       = List("add+, drop+, remov+, deprecat+, releas+, prepar+, revert+, test+, and")
	bumpReasons     = List("for, fix+, support+, avoid+, prevent+, enabl+, allow+, so, because, due, which")
	bumpTitle       = lazyre.New(`(?i)\b(?:bump|updat|upgrad|pin)(?:e|s|es|ed|ing)? ` +
		`(?:(?:module|dependency|rust crate) )?(.+?)` +
		`(?: requirement| action| docker tag| digest| monorepo)?(?: from (\S+)| (v?\d\S*))?` +
		` (?:to|->|=>|→)(?: version)? (\S+?)\.?( in \S+)?(?: in the \S+ group.*)?$`)
	bumpVerb = lazyre.New(`(?i)\b(?:bump|updat|upgrad|pin|use|move|switch)`)
	// bumpOnly is what Dependabot leaves of a title that would be long.
	bumpOnly  = lazyre.New(`\b[Bb]ump (\S+)( in /\S*)$`)
	bumpGroup = lazyre.New(`(?i)\bbump (the \S+ group)( in \S+)?(?: across \d+ director\w+)? with \d+ updates?$`)
	bumpBody  = lazyre.New(`^Bumps \[?([^\s\]]+)(?:\]\(\S+\))?( from \S+ to \S+)\.(?:\s|$)`)
)

// Bump is what a title says of a dependency's update. A group has no versions, and the zero value is no update.
type Bump struct {
	Name, From, To string
	// Place is empty or names a folder, as " in /tools" does.
	Place string
}

// ParseBump reads a title such as "Bump x from 1.1 to 1.2".
// Each pattern is tried only on a title with the words that it needs: see BenchmarkGenerate.
func ParseBump(title string) Bump {
	if strings.Contains(title, " group ") {
		if match := bumpGroup().FindStringSubmatch(title); match != nil {
			return Bump{Name: match[1], Place: match[2]}
		}
	}
	if strings.Contains(title, " in /") {
		if match := bumpOnly().FindStringSubmatch(title); match != nil {
			return Bump{Name: match[1], Place: match[2]}
		}
	}
	if HasBumpVerb(title) {
		// "Update the docs to explain" is no bump, and "Update lib to latest" is one.
		match := bumpTitle().FindStringSubmatch(title)
		if match != nil && !strings.Contains(match[1], "(") &&
			(!strings.Contains(match[1], " ") || IsDottedVersion(match[4])) {
			return Bump{match[1], match[2] + match[3], match[4], match[5]}
		}
	}
	if !strings.Contains(title, ".") { // it has no dotted version
		return Bump{}
	}
	return parseFreeBump(title)
}

// parseFreeBump reads a title that has only a name, then one or two versions, and words that say nothing
// more: "Build with Go 1.22", "Use alpine:3.20 as the base image", "nginx 1.24 -> 1.25".
func parseFreeBump(title string) (b Bump) {
	var name, versions []string
	longestName := 1
	for _, word := range bumpWords(title) {
		lower := strings.ToLower(word)
		switch {
		case IsDottedVersion(lower):
			versions = append(versions, word)
		case strings.HasPrefix(lower, "go1.") && name == nil:
			name, versions = []string{"Go"}, append(versions, word[len("go"):])
		case isOneOf(bumpFillers, lower):
		case isOneOf(movingVerbs, lower):
			longestName = 3
		case versions != nil, isOneOf(bumpReasons, lower), isOneOf(otherWork, lower):
			return Bump{}
		default:
			name = append(name, word)
		}
	}
	if name == nil || len(name) > longestName || versions == nil || len(versions) > 2 {
		return Bump{}
	}
	if b.Name, b.To = strings.Join(name, " "), versions[len(versions)-1]; len(versions) == 2 {
		b.From = versions[0]
	}
	return b
}

func bumpWords(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(strings.TrimSuffix(text, "."), "->", " "), func(r rune) bool {
		return strings.ContainsRune(" :@(),`*\\", r)
	})
}

// isOneOf is also true for what has no letter or digit, such as an arrow.
func isOneOf(list Phrases, word string) bool {
	words := WordsOf(word)
	return words.Empty() || words.Rest().Empty() && list.Prefix(words) != ""
}

// Key is the same for the ways in which people name one thing: "the Golang image" and "go".
// before is the entry's text before the verb, which may hold a scope or the name itself.
func (b Bump) Key(before string) string {
	var words []string
	for _, word := range bumpWords(strings.ToLower(before + " " + b.Name + b.Place)) {
		word = cmp.Or(map[string]string{"golang": "go", "node.js": "node", "nodejs": "node"}[word], word)
		// A package may be called "image" or "docker".
		if (!isOneOf(bumpFillers, word) || strings.EqualFold(word, b.Name)) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// Title words the update as Dependabot would.
func (b Bump) Title() string {
	title := "Bump " + b.Name
	if b.From != "" && b.To != "" {
		title += " from " + b.From
	}
	if b.To != "" {
		title += " to " + b.To
	}
	return title + b.Place
}

// WithBumpVersions puts back the versions that Dependabot leaves out of a long subject.
func WithBumpVersions(title string, bodies []string) string {
	for _, body := range bodies {
		if strings.Contains(title, " to ") {
			continue
		}
		if match := bumpBody().FindStringSubmatch(body); match != nil {
			// A subject that was cut short may have the start of the versions.
			before, after, found := strings.Cut(title, "ump "+match[1])
			if found && strings.HasPrefix(match[2], strings.TrimRight(after, "…. ")) {
				return before + "ump " + match[1] + match[2]
			}
			if !strings.Contains(title, " from ") {
				return strings.Replace(title, "ump "+match[1], "ump "+match[1]+match[2], 1)
			}
		}
	}
	return title
}

// IsDottedVersion reports whether text starts like "1.2" or "v1.2".
func IsDottedVersion(text string) bool {
	major, _, dotted := strings.Cut(strings.TrimPrefix(text, "v"), ".")
	_, err := strconv.Atoi(major)
	return dotted && err == nil
}

// HasBumpVerb reports whether a title has a word such as "bump" or "upgrade".
func HasBumpVerb(title string) bool { return bumpVerbs.Find(WordsOf(title)) != "" }

// MentionsDependencies reports whether a title has a word such as "deps" or "go get".
func MentionsDependencies(title string) bool { return dependencyWords.Find(WordsOf(title)) != "" }

// GivesBumpReason reports whether the title of an update says more than which version is new.
func GivesBumpReason(title string) bool { return bumpReasons.Find(WordsOf(title)) != "" }

// BeforeBumpVerb returns what text says before the verb of its update: a scope, or other work.
func BeforeBumpVerb(text string) string {
	if at := bumpVerb().FindStringIndex(text); at != nil {
		return text[:at[0]]
	}
	return ""
}

// IsBot reports whether a login or a name is an automation's.
func IsBot(name string) bool {
	name = strings.ToLower(name)
	endsIn := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return slices.ContainsFunc([]string{"[bot]", "-bot", " bot", "-robot", " robot"}, endsIn) ||
		name == "dependabot" || name == "renovate" || name == "github-actions"
}

// IsUpdateBot reports whether a login or a name is that of a bot that updates dependencies.
func IsUpdateBot(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "dependabot") || strings.Contains(name, "renovate")
}
