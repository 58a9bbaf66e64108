// Package prepared tells a release that somebody has prepared from a section that is still being written,
// and from one that is history. It also holds what relnotes stores about the sections that it writes.
package prepared

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

// These are stored on remotes, so every later version must find them.
const (
	BranchPrefix = "relnotes/release/"
	TitlePrefix  = "chore: release "
	// Trailer has the format's version, and on a branch the fingerprints that show whether the commit was amended.
	Trailer = "Relnotes-Prepared"
	// Format is that of the trailers. In v1 a release's has only its tag.
	Format         = "v2"
	releaseTrailer = "Relnotes-Release"
	// checkoutFile has the same trailers for what prepare wrote in a checkout.
	checkoutFile = "RELNOTES_PREPARED"
)

// Record says how relnotes last wrote a release's section.
type Record struct {
	Tag, Version string
	// Base is the commit up to which the changes were read. It is empty in format v1.
	Base string
	// Changelog is the path from the top, or empty.
	Changelog string
	// Date is the one that relnotes gave the section, or empty if a person has chosen one.
	Date string
	// Copy is the digest of the file that repeats the section for another tool, or empty.
	Copy string
	// Named is set if a person chose the version, and Ran if a command of theirs was run.
	Named, Ran bool
}

func (r *Record) fields() map[string]*string {
	return map[string]*string{
		"version": &r.Version, "base": &r.Base, "changelog": &r.Changelog, "date": &r.Date, "copy": &r.Copy,
	}
}

// Trailers writes a line for each record, and one with the format and the fingerprints.
func Trailers(records []Record, fingerprints ...string) string {
	var text strings.Builder
	for _, r := range records {
		values := url.Values{}
		for key, value := range r.fields() {
			if *value != "" {
				values.Set(key, *value)
			}
		}
		for key, set := range map[string]bool{"named": r.Named, "ran": r.Ran} {
			if set {
				values.Set(key, "true")
			}
		}
		fmt.Fprintf(&text, "%s: %s %s\n", releaseTrailer, r.Tag, values.Encode())
	}
	return text.String() + Trailer + ": " + strings.Join(append([]string{Format}, fingerprints...), " ") + "\n"
}

var commitID = lazyre.New(`^[0-9a-f]{40,64}$`)

// RecordsIn reads the trailers of a commit. What a line lacks, or has in another form, stays empty.
func RecordsIn(commit *git.Commit) (records []Record) {
	for line := range commit.Trailers(releaseTrailer) {
		tag, rest, _ := strings.Cut(line, " ")
		values, _ := url.ParseQuery(rest)
		r := Record{Tag: tag, Named: values.Has("named"), Ran: values.Has("ran")}
		for key, value := range r.fields() {
			*value = values.Get(key)
		}
		if _, v, ok := version.SplitTag(tag); ok && r.Version == "" {
			r.Version = v.Text
		}
		if !commitID().MatchString(r.Base) {
			r.Base = ""
		}
		records = append(records, r)
	}
	return records
}

// IsOf reports whether the record is about a release of the component.
func (r Record) IsOf(c *history.Component) bool { return c.TagFor(r.Version) == r.Tag }

// Continues reports whether two records are about one component, whose tags differ only in their versions.
func (r Record) Continues(earlier Record) bool {
	prefix := func(r Record) string { return r.Tag[:max(len(r.Tag)-len(r.Version), 0)] }
	return prefix(r) == prefix(earlier)
}

// RecordOf returns the component's, or the zero value.
func RecordOf(records []Record, c *history.Component) Record {
	if at := slices.IndexFunc(records, func(r Record) bool { return r.IsOf(c) }); at >= 0 {
		return records[at]
	}
	return Record{}
}

// Checkout returns the records of what prepare wrote in the checkout, and the file that has them.
// Like git's own MERGE_HEAD, it tells of work that no commit shows yet.
func Checkout(ctx context.Context, repo *git.Repo) (records []Record, file textfile.File, err error) {
	if file.Path, err = repo.PrivatePath(ctx, checkoutFile); err != nil {
		return nil, file, err
	}
	file.Data, err = textfile.Read(file.Path)
	if file.Name, file.Exists = file.Path, err == nil; errors.Is(err, fs.ErrNotExist) {
		return nil, file, nil
	}
	stored := &git.Commit{Body: string(file.Data)}
	if err == nil && !slices.Contains(slices.Collect(stored.Trailers(Trailer)), Format) {
		return nil, file, fmt.Errorf("%s is in a format that this relnotes does not know; upgrade relnotes, or delete it",
			file.Path)
	}
	return RecordsIn(stored), file, err
}

// Mark is a hidden line for the pull request's description. It outlasts a squash, which may drop the trailers.
func Mark(base string) string { return "<!-- relnotes:prepared v1 " + base + " -->" }

var mark = lazyre.New(`<!-- relnotes:prepared v\d+ ([0-9a-f]{40,64}) -->`)

// MarkedBase returns the commit that a Mark in the text names, or "".
func MarkedBase(text string) string {
	if match := mark().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
