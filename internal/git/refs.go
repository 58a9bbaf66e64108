package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/git/spawn"
)

// ErrUnknownRevision means that a name is no commit of the repository.
var ErrUnknownRevision = errors.New("no such tag, branch or commit")

// Tag is a tag that leads to a commit.
type Tag struct {
	Name   string
	Commit string
	// Date is when an annotated tag was made, else when its commit was, in the time zone of who made it.
	Date time.Time
}

// Branch is a local or a remote branch.
type Branch struct {
	// Name is the last part of its name.
	Name   string
	Commit string
	Date   time.Time
}

// Refs are a repository's tags, by name, and its local and remote branches.
type Refs struct {
	Tags     []Tag
	Branches []Branch
}

// Refs lists the tags and the branches.
func (r *Repo) Refs(ctx context.Context) (refs Refs, err error) {
	out, err := r.Output(ctx, spawn.ListRefs...)
	if err != nil {
		return Refs{}, err
	}
	refs.Tags = make([]Tag, 0, strings.Count(out, "refs/tags/"))
	for line := range strings.SplitSeq(out, "\n") {
		var fields [5]string
		for i := range fields {
			fields[i], line, _ = strings.Cut(line, " ")
		}
		kind, id := cmp.Or(fields[3], fields[1]), cmp.Or(fields[4], fields[2])
		if kind == "tag" { // a tag of a tag
			if id, err = r.Resolve(ctx, id); err == nil {
				kind = "commit"
			} else if !errors.Is(err, ErrUnknownRevision) {
				return Refs{}, err
			}
		}
		switch name, isTag := strings.CutPrefix(fields[0], "refs/tags/"); {
		case kind != "commit":
		case isTag:
			refs.Tags = append(refs.Tags, Tag{name, id, localTime(line)})
		default:
			refs.Branches = append(refs.Branches, Branch{path.Base(name), id, localTime(line)})
		}
	}
	return refs, nil
}

// Resolve returns the id of the commit that a user's revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	objects, err := r.Objects(ctx)
	if err != nil {
		return "", err
	}
	defer objects.Close()
	objects.mu.Lock()
	defer objects.mu.Unlock()
	id, _, err := objects.read(revision+"^{commit}", "commit")
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%q: %w", revision, ErrUnknownRevision)
	}
	return id, err
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // very old tags have no date
	return time.Unix(n, 0).UTC()
}

// localTime reads git's raw date, "1709613000 -0800".
func localTime(raw string) time.Time {
	seconds, offset, _ := strings.Cut(raw, " ")
	zone, _ := time.Parse("-0700", offset) // UTC if it is missing
	_, east := zone.Zone()
	return unixTime(seconds).In(time.FixedZone("", east))
}
