package forge

import (
	"time"

	"github.com/relnotes/relnotes/internal/text/link"
)

// Limits says what a forge takes and what it has.
type Limits struct {
	// The sizes are in bytes, which is safe however the forge counts characters.
	ReleaseBody, PullRequestBody, Comment int
	// WriteGap is the pause between two writes. WritesPerHour is 0 where there is no such limit.
	WriteGap      time.Duration
	WritesPerHour int
	// Drafts, Prereleases and Latest say whether a release can be marked so.
	Drafts, Prereleases, Latest bool
}

// LimitsOf returns the forge's limits.
func LimitsOf(k link.Kind) Limits {
	switch {
	case k == link.GitLab:
		const text = 1_000_000
		return Limits{ReleaseBody: text, PullRequestBody: text, Comment: text, WriteGap: time.Second}
	case k.IsGitea():
		const text = 65_535 // a TEXT column of MySQL, the smallest among its databases
		return Limits{ReleaseBody: text, PullRequestBody: text, Comment: text, Drafts: true, Prereleases: true}
	}
	return Limits{
		ReleaseBody: 125_000, PullRequestBody: 65_536, Comment: 65_536, WriteGap: time.Second, WritesPerHour: 500,
		Drafts: true, Prereleases: true, Latest: true,
	}
}
