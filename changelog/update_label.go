package changelog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// cutTag takes the "[BUGFIX] " off an entry that starts with one.
func cutTag(text string) (tag, rest string) {
	inside, opened := strings.CutPrefix(text, "[")
	tag, rest, closed := strings.Cut(inside, "] ")
	if !opened || !closed || len(tag) > maxLabelSize || topicOfTag(tag) == "" {
		return "", text
	}
	return tag, rest
}

// topicOfTag goes by the first part of a tag such as "CHANGE/BUGFIX".
func topicOfTag(tag string) classify.Topic {
	first, others, several := strings.Cut(tag, "/")
	if several && topicOfTag(others) == "" { // a path, such as "security/tls"
		return ""
	}
	return cmp.Or(classify.TopicOf(first), classify.TopicOfType(first))
}

const maxLabelSize = 60

// label is a tag or a scope at the start of an entry.
type label struct {
	name string
	form labelForm
}

// labelForm is the marks around a label, such as "**" and ":**".
type labelForm struct{ before, after string }

var (
	bracketed  = labelForm{"[", "]"}
	boldScope  = labelForm{"**", ":**"}
	plainScope = labelForm{"", ":"}

	labelPattern = lazyre.New("^([*_`(\\[]{0,3})" + // the marks before it
		`((?:\\?[\pL\d_./@,-])+?(?: [\pL\d./-]+){0,2})` + // up to three words
		"([*_`)\\]:]{1,4}(?: -)?)\\s+")
)

// cutLabel takes a label such as "**api:** " or "(fix) " off an entry that starts with one.
func cutLabel(text string) (found label, rest string) {
	if !strings.ContainsAny(text[:min(len(text), maxLabelSize)], ":)]*`") { // a label closes within that size
		return label{}, text
	}
	match := labelPattern().FindStringSubmatch(text)
	if match == nil || !strings.ContainsAny(match[3], ":-") && !strings.ContainsAny(match[1], "([") {
		return label{}, text
	}
	if found = (label{match[2], labelForm{match[1], match[3]}}); !found.form.balanced() {
		return label{}, text
	}
	return found, text[len(match[0]):]
}

// cutScope is cutLabel for a label that names no kind or other usual topic.
func cutScope(text string) (scope label, rest string) {
	if scope, rest = cutLabel(text); classify.TopicOf(scope.name) != "" {
		return label{}, text
	}
	return scope, rest
}

// cutAnyTag is cutTag that also takes a kind in other marks, such as "**Fix:** ".
func cutAnyTag(text string) (tag label, rest string) {
	if name, rest := cutTag(text); name != "" {
		return label{name, bracketed}, rest
	}
	if tag, rest = cutLabel(text); !classify.TopicOf(tag.name).Kind() {
		return label{}, text
	}
	return tag, rest
}

var toClosing, withoutJoint = strings.NewReplacer("(", ")", "[", "]"), strings.NewReplacer(":", "", " -", "")

func (f labelForm) balanced() bool {
	closing := []byte(toClosing.Replace(f.before))
	slices.Reverse(closing)
	return string(closing) == withoutJoint.Replace(f.after)
}

func (f labelForm) around(name string) string {
	if strings.Contains(f.before, "`") {
		name = markdown.Unescape(name)
	}
	return f.before + name + f.after
}

const breakingLabel = "**BREAKING:**"

// withoutLabels drops what write puts before an entry's text.
func withoutLabels(text string) string {
	for {
		_, rest := cutAnyTag(strings.TrimSpace(strings.TrimPrefix(text, breakingLabel)))
		if _, rest = cutScope(rest); rest == text {
			return text
		}
		text = rest
	}
}
