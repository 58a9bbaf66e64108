package notes_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/relnotes/relnotes/internal/release/notes"
)

func TestFolding(t *testing.T) {
	dependabot := func(title string) pr { return pr{title: title, author: "dependabot[bot]", files: "go.mod"} }
	renovate := func(title string) pr { return pr{title: title, branch: "renovate/x", files: "go.mod"} }
	for name, c := range map[string]struct {
		prs  []pr
		want []string
	}{
		"a chain": {
			[]pr{dependabot("Bump lib from 1.0 to 1.1"), dependabot("Bump other from 1 to 2"), dependabot("build(deps): bump lib from 1.1 to 1.2 in the minor group")},
			[]string{"Bump lib from 1.0 to 1.2. [1 3] true", "Bump other from 1 to 2. [2] true"}},
		"a base image, however it is worded": {
			[]pr{{title: "Upgrade base image to alpine 3.19"}, {title: "alpine 3.19 -> 3.20"}, {title: "Use alpine:3.21 as the base image"}, {title: "Move to Alpine 3.22"}},
			[]string{"Move to Alpine 3.22. [1 2 3 4] false"}},
		"with any verb or none, and the name anywhere": {
			[]pr{{title: "nginx: bump to 1.25.1"}, {title: "Bump up nginx to 1.25.2"}, {title: "nginx 1.25.3"}, {title: "Build with go1.22.1"}, {title: "Updated nginx (1.25.3 -> 1.25.4)"}, {title: "Raise golang to 1.22.2 in Dockerfile"}},
			[]string{"Raise golang to 1.22.2 in Dockerfile. [4 6] false", "Bump nginx to 1.25.4. [1 2 3 5] false"}},
		"whole numbers, where no code changes": {
			[]pr{{title: "Update node to 18", files: "Dockerfile"}, {title: "Bump Node.js to v20", files: "Dockerfile"}, {title: "Update timeout to 5", files: "a.go"}, {title: "Update timeout to 9", files: "b.go"}},
			[]string{"Update timeout to 9. [4] false", "Update timeout to 5. [3] false", "Bump Node.js to v20. [1 2] false"}},
		"one thing in one file": {
			[]pr{{title: "addons: bump cni to 1.20"}, {title: "Update etcd to 3.5.1 for old nodes"}, {title: "Update etcd to 3.6.1 for new nodes"},
				{title: "network: bump cni to 1.21"}, {title: "Update etcd to 3.5.2 for old nodes"}, {title: "tools: bump cni to 1.22", files: "b.go"}},
			[]string{"tools: bump cni to 1.22. [6] false", "Update etcd to 3.5.2 for old nodes. [2 5] false",
				"network: bump cni to 1.21. [1 4] false", "Update etcd to 3.6.1 for new nodes. [3] false"}},
		"versions that are dropped": {
			[]pr{{title: "Drop 3.8"}, {title: "Drop 3.9"}}, []string{"Drop 3.9. [2] false", "Drop 3.8. [1] false"}},
		"packages named like filler words": {
			[]pr{dependabot("Bump image from 1.0 to 1.1"), dependabot("Bump build from 1.0 to 1.1")},
			[]string{"Bump build from 1.0 to 1.1. [2] true", "Bump image from 1.0 to 1.1. [1] true"}},
		"two folders": {
			[]pr{dependabot("Bump lib from 1.0 to 1.1 in /a"), dependabot("Bump lib from 1.0 to 1.1 in /b")},
			[]string{"Bump lib from 1.0 to 1.1 in /b. [2] true", "Bump lib from 1.0 to 1.1 in /a. [1] true"}},
		"a group": {
			[]pr{dependabot("Bump the tools group with 1 update"), dependabot("Bump the tools group across 2 directories with 9 updates")},
			[]string{"Bump the tools group. [1 2] true"}},
		"renovate": {
			[]pr{renovate("fix(deps): update module example.org/lib to v1.1.0"), renovate("chore(deps): update module example.org/lib to v1.2.0")},
			[]string{"Bump example.org/lib to v1.2.0. [1 2] true"}},
		"a security bump stands apart": {
			[]pr{renovate("Update module lib to v1.1 [SECURITY]"), renovate("Update module lib to v1.2")},
			[]string{"Update module lib to v1.2. [2] true", `Update module lib to v1.1 \[SECURITY\]. [1] false`}},
		"notes on bumps": {
			[]pr{{title: "Bump a from 1 to 2", author: "dependabot[bot]", body: block("Needs a 2")}, {title: "Bump b from 1 to 2", author: "dependabot[bot]", body: fenced("'''release-note:dependency\nb 2\n'''")}},
			[]string{"b 2 [2] true", "Needs a 2 [1] false"}},
		"another bot's work": {[]pr{{title: "Update the price list", author: "sync[bot]"}}, []string{"Update the price list. [1] false"}},
		"a person's updates": {[]pr{{title: "Update Go to 1.21"}, {title: "Update Go to 1.22"}}, []string{"Update Go to 1.22. [1 2] false"}},
		"however they are worded": {
			[]pr{{title: "Update the golang image to 1.20"}, {title: "Use Go 1.21"}, {title: "Upgrade Go version 1.21 -> 1.22"}},
			[]string{"Bump Go version to 1.22. [1 2 3] false"}},
		"a bot's, then a person's": {
			[]pr{dependabot("Bump alpine from 3.1 to 3.2"), {title: "Bump Alpine from 3.2 to 3.3"}},
			[]string{"Bump Alpine from 3.1 to 3.3. [1 2] false"}},
		"a title without versions": {
			[]pr{dependabot("Bump lib from 1.0 to 1.1 in /a"), dependabot("Bump lib in /a")},
			[]string{"Bump lib in /a. [1 2] true"}},
		"an update beside other work": {
			[]pr{{title: "Retry more and update lib to 1.1"}, {title: "feat: update lib to 1.2"}, {title: "Update lib to 1.3"}},
			[]string{"Update lib to 1.3. [3] false", "Update lib to 1.2. [2] false", "Retry more and update lib to 1.1. [1] false"}},
		"no versions at all": {
			[]pr{{title: "Update the picker to sort"}, {title: "Update the picker to filter"}},
			[]string{"Update the picker to filter. [2] false", "Update the picker to sort. [1] false"}},
		"one wording": {[]pr{{title: "Retry more"}, {title: "retry more."}}, []string{"Retry more. [1 2] false"}},
		"one wording, and one breaks": {
			[]pr{{title: "Retry more"}, {title: "Retry more", labels: "breaking"}},
			[]string{"Retry more. [2] false", "Retry more. [1] false"}},
	} {
		var got []string
		for _, entry := range decide(t, notes.Scope{}, c.prs...).Entries {
			got = append(got, fmt.Sprint(entry.Text, " ", entry.PRs, " ", entry.Dependency))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFoldingLeavesDecisionsTheirOwnReferences(t *testing.T) {
	result := decide(t, notes.Scope{}, pr{}, pr{author: "contributor-2"})
	if own, folded := result.Decisions[0].Entries[0], result.Entries[0]; !slices.Equal(own.PRs, []int{2}) || len(own.Authors) != 1 || len(folded.Authors) != 2 {
		t.Errorf("the decision has %+v, and the notes have %+v", own, folded)
	}
}
