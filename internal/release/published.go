package release

import (
	"context"

	"github.com/relnotes/relnotes/internal/repo/remote"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// PublishedBodies returns the text of each release on the forge by its tag, without drafts.
// Where the forge can't be asked, there are none.
func PublishedBodies(ctx context.Context, w *workspace.Workspace) (map[string]string, error) {
	bodies := map[string]string{}
	client, err := w.Remote.Client()
	if remote.Unavailable(err) {
		return bodies, nil
	} else if err != nil {
		return nil, err
	}
	releases, err := client.Releases(ctx)
	for _, r := range releases {
		if !r.Draft {
			bodies[r.Tag] = r.Body
		}
	}
	return bodies, err
}
