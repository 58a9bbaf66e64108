package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"time"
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

// TagsIn starts to list the tags of the repository that holds dir, so that this runs beside Open.
func TagsIn(ctx context.Context, dir string) (await func() ([]Tag, error)) {
	await = sync.OnceValues(func() ([]Tag, error) { return (&Repo{Root: dir}).Tags(ctx) })
	go func() { _, _ = await() }()
	return await
}

// Tags lists the tags by name.
func (r *Repo) Tags(ctx context.Context) ([]Tag, error) {
	// An annotated tag names its object itself. Having git follow it would take twice as long.
	const format = "--format=%(refname:strip=2) %(if)%(object)%(then)%(type) %(object)" +
		"%(else)%(objecttype) %(objectname)%(end) %(creatordate:raw)"
	out, err := r.Output(ctx, "for-each-ref", format, "refs/tags")
	if err != nil {
		return nil, err
	}
	var tags []Tag
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.SplitN(line, " ", 4)
		if len(fields) != 4 || fields[1] != "commit" && fields[1] != "tag" {
			continue
		}
		tag := Tag{Name: fields[0], Commit: fields[2], Date: localTime(fields[3])}
		if fields[1] == "tag" { // a tag of a tag
			if tag.Commit, err = r.Resolve(ctx, tag.Commit); errors.Is(err, ErrUnknownRevision) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

// Branch is a local or a remote branch.
type Branch struct {
	// Name is the last part of its name.
	Name   string
	Commit string
	Date   time.Time
}

// Branches lists the local and the remote branches.
func (r *Repo) Branches(ctx context.Context) (branches []Branch, err error) {
	out, err := r.Output(ctx, "for-each-ref", "--format=%(refname:strip=-1) %(objectname) %(committerdate:unix)",
		"refs/heads", "refs/remotes")
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 3 {
			branches = append(branches, Branch{fields[0], fields[1], unixTime(fields[2])})
		}
	}
	return branches, err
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
