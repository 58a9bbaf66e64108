package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/safetemplate"
)

// Announce is what `relnotes announce` says, and where.
type Announce struct {
	Snippet      Snippet `yaml:"snippet,omitempty" doc:"How to upgrade, as a Go template of Markdown with .Version, .Tag, .Component, .URL and .Images. Default: the release's images to pull, if any."`
	Label        string  `yaml:"label,omitempty" doc:"A label to add with each comment."`
	PullRequests bool    `yaml:"pull-requests,omitempty" doc:"Comment on the pull requests as well as on the issues they closed."`
	Prereleases  bool    `yaml:"prereleases,omitempty" doc:"Announce prereleases too."`
}

// Snippet is the source of a template.
type Snippet string

// Parse prepares the template to run within safetemplate's limits.
func (s Snippet) Parse() (*safetemplate.Template, error) {
	return safetemplate.Parse(nil, safetemplate.Source{Name: "announce.snippet", Text: string(s)})
}

// Validate refuses a template that does not parse.
func (s Snippet) Validate() error {
	_, err := s.Parse()
	return err
}

// Lock is which closed issues `relnotes lock` locks.
type Lock struct {
	After        Age      `yaml:"after,omitempty" doc:"How long an issue must have been closed and quiet, such as 30d or 8w. Default: 30d."`
	Comment      string   `yaml:"comment,omitempty" doc:"Markdown to post before locking."`
	ExemptLabels []string `yaml:"exempt-labels,omitempty,flow" doc:"Labels of issues that are never locked."`
}

// Age is a number of hours, days, weeks or years. There is no "m", which could
// be months or minutes.
type Age string

var age = lazyre.New(`^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?|y|years?)$`)

// Duration returns the length of time.
func (a Age) Duration() (time.Duration, error) {
	const day, century = 24, 100 * 365 * 24
	match := age().FindStringSubmatch(strings.ToLower(strings.TrimSpace(string(a))))
	if match == nil {
		return 0, fmt.Errorf("%q is not a length of time; write one such as 12h, 30d, 8w or 1y", a)
	}
	count, _ := strconv.Atoi(match[1])
	hours := count * map[byte]int{'h': 1, 'd': day, 'w': 7 * day, 'y': 365 * day}[match[2][0]]
	return time.Duration(min(hours, century)) * time.Hour, nil
}

// Validate refuses what Duration can't read.
func (a Age) Validate() error {
	_, err := a.Duration()
	return err
}
