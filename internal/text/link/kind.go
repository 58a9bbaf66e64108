package link

import (
	"fmt"
	"strings"
)

// Kind is the software that a forge runs. The zero value counts as GitHub.
type Kind string

// The forges. Forgejo is a fork of Gitea, with the same links and API.
const (
	GitHub  Kind = "github"
	GitLab  Kind = "gitlab"
	Gitea   Kind = "gitea"
	Forgejo Kind = "forgejo"
)

// ParseKind reads a forge's name, in any case.
func ParseKind(name string) (Kind, error) {
	switch kind := Kind(strings.ToLower(strings.TrimSpace(name))); kind {
	case GitHub, GitLab, Gitea, Forgejo:
		return kind, nil
	}
	return "", fmt.Errorf("the forge can't be %q; use github, gitlab, gitea or forgejo", name)
}

// IsGitea reports whether the forge is Gitea or Forgejo.
func (k Kind) IsGitea() bool { return k == Gitea || k == Forgejo }

// Name is the forge's name in a sentence.
func (k Kind) Name() string {
	switch k {
	case GitLab:
		return "GitLab"
	case Gitea:
		return "Gitea"
	case Forgejo:
		return "Forgejo"
	}
	return "GitHub"
}
