package release

import (
	"bytes"
	"context"
	"fmt"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// parsedChangelog is the last that RecentChangelog parsed.
type parsedChangelog struct {
	file     textfile.File
	document *changelog.Document
}

// RecentChangelog returns a release's changelog without the releases before the previous one, which are most of it
// and would take longer to parse than the notes to write. named is the user's own file, or empty for the component's.
// That is empty if it is in markup that can't be read.
func (g *Generator) RecentChangelog(n *Notes, named string) (textfile.File, *changelog.Document, error) {
	file, err := changelogfile.For(g.Workspace, n.Range.Component, n.Release.Version, named)
	if err != nil {
		return file, nil, err
	}
	if unreadable := changelogfile.CheckMarkup(file); unreadable != nil && named != "" {
		return file, nil, unreadable
	} else if unreadable != nil {
		file.Data = nil
	}
	file.Data = withoutOldReleases(file.Data, n.Range)
	if last := g.recent; last.document == nil || last.file.Name != file.Name || !bytes.Equal(last.file.Data, file.Data) {
		document, err := changelogfile.Parse(file)
		if err != nil {
			return file, nil, err
		}
		g.recent = parsedChangelog{file, document.In(n.Release.RepositoryURL, n.Release.Forge)}
	}
	return file, g.recent.document, nil
}

// readChangelogAhead does, while git is busy, what the check of a version does next. That reports any error.
func (g *Generator) readChangelogAhead(ctx context.Context, n *Notes) {
	// A partial clone may have to download it, which is better done with the other files.
	if partial, _ := g.Git.IsPartial(ctx); partial || n.Range.Unreleased() {
		return
	}
	if _, document, err := g.RecentChangelog(n, ""); err == nil {
		_, _ = document.Find(n.Range.Component.Name, n.Release.Version)
	}
}

var versionInTitle = lazyre.New(`\d+\.\d+[\w.+-]*`)

// withoutOldReleases ends a changelog at the title that follows the previous release's, if that is of a lower version
// and nothing below may be about r. It keeps the link definitions.
func withoutOldReleases(data []byte, r history.Range) []byte {
	own := fmt.Appendf(nil, "%d.%d", r.Tag.Version.Major(), r.Tag.Version.Minor())
	if r.Tag.Version.Patch() != 0 {
		own = fmt.Appendf(own, ".%d", r.Tag.Version.Patch())
	}
	var previous, kept []byte
	at := 0
	for line := range bytes.Lines(data) {
		at += len(line)
		switch {
		case line[0] == '[' && bytes.Contains(line, []byte("]: ")):
			if kept != nil {
				kept = append(kept, line...)
			}
		case bytes.IndexByte([]byte("-*+ \t\r\n"), line[0]) >= 0:
		case kept != nil:
			mayBeOwn := !r.Unreleased() && bytes.Contains(line, own) &&
				version.Parse(string(versionInTitle().Find(line))).SameNumbers(r.Tag.Version)
			if mayBeOwn || bytes.Contains(bytes.ToLower(line), []byte("unreleased")) {
				return data
			}
		default:
			switch v := version.Parse(string(versionInTitle().Find(line))); {
			case !v.Numbered() || r.Previous.Commit == "":
			case v.Same(r.Previous.Version):
				previous = line
			case previous != nil && line[0] == previous[0] && v.Compare(r.Previous.Version) < 0 &&
				(r.Unreleased() || !v.SameNumbers(r.Tag.Version)):
				kept = append(bytes.Clone(data[:at-len(line)]), '\n')
			}
		}
	}
	if kept == nil {
		return data
	}
	return kept
}
