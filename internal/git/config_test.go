package git

import (
	"slices"
	"testing"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestRemotesAreRewrittenAsGitDoes(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	source.Git("remote", "add", "up.stream", "hub:acme/kiln")
	source.Git("remote", "add", "origin", "hub:me/kiln")
	source.Git("remote", "set-url", "--add", "origin", "https://example.org/mirror")
	source.Git("config", "url.https://example.org/.insteadOf", "hub:")
	source.Git("config", "url.https://Example.com/Acme/.insteadOf", "hub:acme/")
	repo := must(Open(t.Context(), source.Dir))
	want := []Remote{{"origin", source.Git("remote", "get-url", "origin")},
		{"up.stream", source.Git("remote", "get-url", "up.stream")}}
	if got := must(repo.Remotes(t.Context())); !slices.Equal(got, want) || must(repo.IsPartial(t.Context())) {
		t.Errorf("got %v, want %v in a whole clone", got, want)
	}
}
