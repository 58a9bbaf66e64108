package versionfiles

import (
	"context"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// warnOfForgottenFiles names the files in which the last release's commit set the version, and this plan does not.
func (r *Set) warnOfForgottenFiles(
	ctx context.Context, changes map[string]textfile.Change, released []*Holder,
) error {
	raised := map[string][]raisedLine{} // by commit
	var names []string
	for _, c := range released {
		last := c.lastTag()
		if _, read := raised[last.Commit]; last.Commit != "" && !read {
			patch, err := r.Git.Pipe(ctx, "", "diff-tree", "--patch", "--unified=0", "--diff-filter=M", "--no-prefix",
				"--diff-merges=first-parent", last.Commit)
			if err != nil {
				return err
			}
			raised[last.Commit] = raisedLines(patch)
		}
		for _, line := range raised[last.Commit] {
			if !slices.Contains(line.versions, last.Version.Text) || slices.Contains(names, line.file) ||
				r.active.Holder(line.file) != c.Component || classify.IsReleaseNotes(line.file) {
				continue
			}
			// A file that is edited may have that text for other packages too, and Lerna leaves some out.
			_, edited := changes[line.file]
			if edited || c.byLerna != nil && manifest.FormatOf(line.file) == manifest.NPM {
				continue
			}
			if file, err := r.read(line.file); err == nil && strings.Contains(string(file.Data), line.text) {
				names = append(names, line.file)
			}
		}
	}
	if names != nil {
		r.Log.Warnf("the last release also set the version in %s; to have that done, "+
			"mark the lines with %s, or list the files under version-files",
			report.List(names, report.NamesShown), manifest.Marker)
	}
	return nil
}

// raisedLine is a line that differs only in its versions from one that it replaced.
type raisedLine struct {
	file, text string
	versions   []string
}

func raisedLines(patch string) (raised []raisedLine) {
	file, removed := "", map[string]string{}
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\t\r\n")
		if name, ok := strings.CutPrefix(line, "+++ "); ok {
			file, removed = name, map[string]string{}
			continue
		} else if line == "" || line[0] != '-' && line[0] != '+' {
			continue
		}
		text := line[1:]
		rest, versions := text, []string(nil)
		for _, value := range manifest.Versions([]byte(text)) {
			rest, versions = strings.Replace(rest, value.Text, "", 1), append(versions, value.Text)
		}
		if old, replaced := removed[rest]; line[0] == '-' {
			removed[rest] = text
		} else if replaced {
			versions = slices.DeleteFunc(versions, func(v string) bool { return strings.Contains(old, v) })
			raised = append(raised, raisedLine{file, text, versions})
		}
	}
	return raised
}
