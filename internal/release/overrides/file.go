// Package overrides keeps people's edits to generated notes: one small file for
// each release, applied on every run and learned from an edited draft.
package overrides

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// formatVersion is the newest format. Only highlights and a model's edits need it; a file without them is written as 1.
const formatVersion = 2

// File is the edits to one release. A nil pointer leaves that part of the notes as generated.
type File struct {
	Version      int        `yaml:"version" doc:"Format version of this file: 1, or 2 with highlights or a model's edits."`
	Component    string     `yaml:"component,omitempty" doc:"Whose file it is, in case its name also fits another component."`
	Intro        *Markdown  `yaml:"intro,omitempty" doc:"Markdown between the title and the first heading."`
	Highlights   *[]Line    `yaml:"highlights,omitempty" doc:"Lines under Highlights, after the intro."`
	Sections     *[]Section `yaml:"sections,omitempty" doc:"Free sections, which stand before the entries."`
	Entries      []Entry    `yaml:"entries,omitempty" doc:"Entries to reword, move, merge, include or add."`
	Hide         []Selector `yaml:"hide,omitempty" doc:"Changes to leave out."`
	Order        []Selector `yaml:"order,omitempty,flow" doc:"Entries that come first under their headings, in this order."`
	Areas        []string   `yaml:"areas,omitempty,flow" doc:"Provider headings that come first after General, in this order and spelling."`
	Images       *[]string  `yaml:"images,omitempty" doc:"Container images, in place of the configured ones."`
	Contributors *bool      `yaml:"contributors,omitempty" doc:"false leaves out the list of contributors."`
	Model        *Model     `yaml:"model,omitempty" doc:"What relnotes polish stored."`
}

// Entry changes the fields it names in the changes it is for, and lists them
// even if they were omitted. With Text they become one entry.
type Entry struct {
	For        []Selector     `yaml:"for,omitempty,flow" doc:"The pull requests or commits."`
	ByHand     bool           `yaml:"by-hand,omitempty" doc:"List the entry although it cites nothing, or pull requests that are not in the release."`
	Text       Markdown       `yaml:"text,omitempty" doc:"The wording, without references."`
	Migration  *Markdown      `yaml:"migration,omitempty" doc:"What users must do about a breaking change."`
	Kind       changelog.Kind `yaml:"kind,omitempty" enum:"added,changed,deprecated,removed,fixed,security" doc:"The kind of change."`
	Section    *string        `yaml:"section,omitempty" doc:"One of the config's sections, or an empty string for the heading of its kind."`
	Area       string         `yaml:"area,omitempty" doc:"The provider heading, or General."`
	Breaking   *bool          `yaml:"breaking,omitempty" doc:"Whether the change is breaking."`
	Dependency *bool          `yaml:"dependency,omitempty" doc:"Whether it is listed under Dependencies."`
}

// Section is Markdown under a heading of its own.
type Section struct {
	Title string   `yaml:"title" doc:"The heading."`
	Body  Markdown `yaml:"body,omitempty" doc:"Markdown."`
}

// Markdown is text that a maintainer wrote. Its links, mentions and HTML are meant.
type Markdown string

func (m Markdown) String() string {
	return strings.TrimLeft(strings.TrimRight(markdown.Printable(string(m)), " \t\n"), "\n")
}

// Validate refuses an entry that names no change, or adds one without words.
func (e Entry) Validate() error {
	switch {
	case e.ByHand && e.Text.String() == "":
		return errors.New("an entry with by-hand needs a text")
	case !e.ByHand && len(e.For) == 0:
		return errors.New("an entry needs a pull request or commit, as in `for: 123`, or else `by-hand: true`")
	}
	return nil
}

// onlyLists reports whether the entry only has its changes listed.
func (e Entry) onlyLists() bool {
	return reflect.DeepEqual(e, Entry{For: e.For})
}

// Validate refuses a section with no heading.
func (s Section) Validate() error {
	if markdown.OneLine(s.Title) == "" {
		return errors.New("a section needs a title, which becomes its heading")
	}
	return nil
}

func checkVersion(name string, version int) error {
	if version > formatVersion {
		return fmt.Errorf("%s has format version %d, and this relnotes reads up to %d; upgrade relnotes",
			name, version, formatVersion)
	}
	return nil
}

// excerpt shortens text for a message or a comment.
func excerpt(text string) string {
	const most = 72
	runes := []rune(markdown.OneLine(text))
	if len(runes) <= most {
		return string(runes)
	}
	return strings.TrimSpace(string(runes[:most-1])) + "…"
}
