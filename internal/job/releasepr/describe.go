package releasepr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/release/plan"
	"github.com/relnotes/relnotes/internal/release/prepared"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// describe returns the pull request as it should be. What people wrote around the notes, or in the title, stays.
func (p *proposer) describe(planned plan.Plan) (pr forge.PullRequest, err error) {
	open := p.branch.open
	pr = forge.PullRequest{
		Number: open.Number, Title: retitled(open.Title, p.branch.records, planned),
		HeadRef: p.branch.name, BaseRef: p.remote.Branch,
	}
	intro := prepared.Mark(p.head) + "\n\nMerge this to release. To reword the notes, edit the changelog on this branch; " +
		"your edits are kept.\n\n"
	warnings := ""
	for _, warning := range planned.Warnings {
		warnings += "- " + markdown.Plain(warning) + "\n"
	}
	for _, remark := range planned.Remarks {
		warnings += "- " + remark + "\n"
	}
	if warnings != "" {
		warnings = "**Check before merging:**\n\n" + warnings + "\n"
	}
	tags := "The notes are too long for this page; see the changelogs.\n\n"
	for _, r := range planned.Releases {
		tags += "- " + markdown.Code(r.Tag) + "\n"
	}
	for _, text := range []string{warnings + planned.Text(), warnings + tags, tags, ""} {
		if pr.Body, err = forge.ReplaceNotes(open.Body, intro+text); err != nil {
			return pr, fmt.Errorf("%s: %w", cmp.Or(open.URL, p.branch.name), err)
		}
		if len(pr.Body) <= forge.LimitsOf(p.g.Remote.Links.Kind).PullRequestBody {
			break
		}
	}
	return pr, nil
}

const tagPattern = `[^\s,]*\d+\.\d(?:[^\s,]*\w)?`

var generatedTitle = lazyre.New(prepared.TitlePrefix + tagPattern + `(?:, ` + tagPattern + `)*(?: and \d+ more)?`)

// retitled replaces the part of a title that relnotes wrote or, in one that a person wrote, the versions.
func retitled(title string, earlier []prepared.Record, planned plan.Plan) string {
	wanted := prepared.TitlePrefix + planned.Title()
	if at := generatedTitle().FindStringIndex(title); at != nil {
		return title[:at[0]] + wanted + title[at[1]:]
	}
	for _, old := range earlier {
		for _, r := range planned.Releases {
			if r.Continues(old) && !strings.Contains(title, r.Version) {
				title = strings.Replace(title, old.Version, r.Version, 1)
			}
		}
	}
	return cmp.Or(title, wanted)
}
