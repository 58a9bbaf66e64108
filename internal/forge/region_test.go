package forge

import (
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/text/link"
)

func TestMarkersInFencedCodeAreHandWrittenText(t *testing.T) {
	written := "How this page is made:\n\n```html\n" + regionBegin + "\nnotes go here\n" + regionEnd + "\n```"
	body := written
	for _, notes := range []string{"- One.\n\n  ```sh\n  x\n  ```", "- Two."} {
		frame, err := FrameOf(body)
		if err != nil {
			t.Fatal(err)
		}
		body = frame.Around(notes)
	}
	if want := written + "\n\n" + regionBegin + "\n\n- Two.\n\n" + regionEnd; body != want {
		t.Errorf("got\n%s\nwant\n%s", body, want)
	}
}

func TestAReleasePullRequestClosesNoIssue(t *testing.T) {
	const notes = "- Brighten, fixes #3\n- Closes: a/b#4\n- Implements issue #5\n- Resolved [#6](https://x.example/a/b/issues/6)"
	body, err := ReplaceNotes("Closes #9", notes)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []link.Kind{link.GitHub, link.GitLab} {
		if got := IssuesClosedBy(link.Links{Kind: kind}, strings.ReplaceAll(body, "[", "")); !slices.Equal(got, []Issue{{Number: 9}}) {
			t.Errorf("on %s it closes %+v", kind, got)
		}
	}
	if !strings.Contains(strings.ReplaceAll(body, "\u2060", ""), notes) {
		t.Errorf("the notes read differently: %q", body)
	}
}
