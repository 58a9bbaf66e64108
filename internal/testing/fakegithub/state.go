package fakegithub

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// State is all that the fake knows of its one repository.
type State struct {
	// Repository is "owner/name". It defaults to "example/project".
	Repository string `yaml:"repository,omitempty"`
	// FormerName is answered as GitHub answers for a renamed repository.
	FormerName   string        `yaml:"former_name,omitempty"`
	PullRequests []PullRequest `yaml:"pull_requests,omitempty"`
	Issues       []Issue       `yaml:"issues,omitempty"`
	// Tags maps the pushed tags to commit ids.
	Tags map[string]string `yaml:"tags,omitempty"`
	// GitDir, if set, is a repository whose tags and branches count as pushed.
	GitDir   string    `yaml:"git_dir,omitempty"`
	Releases []Release `yaml:"releases,omitempty"`
	// Lagging keeps the list of releases as it was at the start, or when Change last turned it on.
	Lagging bool `yaml:"lagging,omitempty"`
	// MaxPage, if set, is the largest page of releases or issues that does not time out.
	MaxPage int `yaml:"max_page,omitempty"`
	// Latest is the tag of the release that has the Latest badge.
	Latest string `yaml:"latest,omitempty"`
	// Denied lists permissions that the token lacks, such as "contents: write".
	Denied []string `yaml:"denied,omitempty"`
	// Signs is set for the token of a workflow or an app, whose commits GitHub signs. It needs GitDir.
	Signs bool `yaml:"signs,omitempty"`
	// MaxBatch, if set, is the most objects that a query gets before resources run out.
	MaxBatch int     `yaml:"max_batch,omitempty"`
	Faults   []Fault `yaml:"faults,omitempty"`
}

// Conversation is what issues and pull requests share.
type Conversation struct {
	Number   int       `yaml:"number"`
	Title    string    `yaml:"title,omitempty"`
	Labels   []string  `yaml:"labels,omitempty"`
	Open     bool      `yaml:"open,omitempty"`
	Locked   bool      `yaml:"locked,omitempty"`
	Comments []string  `yaml:"comments,omitempty"`
	Updated  time.Time `yaml:"updated,omitempty"`
	// Commented is the time of the last comment.
	Commented time.Time `yaml:"commented,omitempty"`
	// Repository is set for one that lives in another repository.
	Repository string `yaml:"repository,omitempty"`
}

// PullRequest is merged unless it is Open or Rejected.
type PullRequest struct {
	Conversation `yaml:",inline"`
	Body         string `yaml:"body,omitempty"`
	// Author is empty for a deleted account.
	Author      string   `yaml:"author,omitempty"`
	Bot         bool     `yaml:"bot,omitempty"`
	Base        string   `yaml:"base,omitempty"`
	Head        string   `yaml:"head,omitempty"`
	MergeCommit string   `yaml:"merge_commit,omitempty"`
	Commits     []string `yaml:"commits,omitempty"`
	Rejected    bool     `yaml:"rejected,omitempty"`
	// Fork is set where Head is a branch of another repository.
	Fork bool `yaml:"fork,omitempty"`
	// Closes holds the numbers of linked Issues.
	Closes []int `yaml:"closes,omitempty"`
}

func (pr PullRequest) merged() bool { return !pr.Open && !pr.Rejected }

func (c Conversation) state() string {
	if c.Open {
		return "open"
	}
	return "closed"
}

// Issue is closed unless it is Open.
type Issue struct {
	Conversation   `yaml:",inline"`
	Closed         time.Time `yaml:"closed,omitempty"`
	ClosedByCommit string    `yaml:"closed_by_commit,omitempty"`
	// Deleted and Transferred issues stay linked, as if they had gone during the run.
	Deleted     bool `yaml:"deleted,omitempty"`
	Transferred bool `yaml:"transferred,omitempty"`
}

// Release has its position in State.Releases, from 1, as its id.
type Release struct {
	Tag        string `yaml:"tag"`
	Name       string `yaml:"name,omitempty"`
	Draft      bool   `yaml:"draft,omitempty"`
	Prerelease bool   `yaml:"prerelease,omitempty"`
	Body       string `yaml:"body,omitempty"`
	Target     string `yaml:"target,omitempty"`
	Assets     int    `yaml:"assets,omitempty"`
	// Deleted is all that is left of a deleted release, so that the others keep their ids.
	Deleted bool `yaml:"deleted,omitempty"`
}

// Parse reads a State from YAML or JSON, and refuses unknown keys.
func Parse(data []byte) (State, error) {
	var state State
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&state); err != nil && !errors.Is(err, io.EOF) {
		return State{}, err
	}
	return state, nil
}

// clone also keeps a test's value apart from what the server changes.
func (s State) clone() State {
	data, err := yaml.Marshal(s)
	if err == nil {
		s, err = Parse(data)
	}
	if err != nil {
		panic(err)
	}
	return s
}

func (s *State) pullRequest(number int) *PullRequest {
	for i := range s.PullRequests {
		if pr := &s.PullRequests[i]; pr.Number == number && pr.Repository == "" {
			return pr
		}
	}
	return nil
}

func (s *State) issue(number int) *Issue {
	for i := range s.Issues {
		if issue := &s.Issues[i]; issue.Number == number && issue.Repository == "" {
			return issue
		}
	}
	return nil
}

func (s *State) nextNumber() int {
	last := 0
	for _, pr := range s.PullRequests {
		last = max(last, pr.Number)
	}
	for _, issue := range s.Issues {
		last = max(last, issue.Number)
	}
	return last + 1
}

// tagCommit returns "" for a tag that is not pushed.
func (s *State) tagCommit(tag string) string {
	if commit := s.Tags[tag]; commit != "" || s.GitDir == "" {
		return commit
	}
	return s.resolve("refs/tags/" + tag)
}

// resolve returns the commit of a ref in GitDir, or "".
func (s *State) resolve(ref string) string {
	out, _ := exec.Command("git", "--git-dir", s.GitDir, "rev-parse", "--quiet", "--verify", ref+"^{commit}").Output()
	return strings.TrimSpace(string(out))
}

// draftsAreHidden is so for a token that may only read.
func (s *State) draftsAreHidden() bool { return slices.Contains(s.Denied, "contents: write") }
