package prepared

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Status is what the history says of a version that has a section and no tag.
type Status int

// The statuses.
const (
	// Uncommitted is for a section that no commit has.
	Uncommitted Status = iota
	// InProgress is for a section that nobody has said to be finished.
	InProgress
	// Ready is for a release that prepare made, or that a commit plainly makes.
	Ready
	// Shipped is for a release of long ago, whose tag was forgotten, and for one that was withdrawn.
	Shipped
)

// forgottenAfter is how long work may go on after a release that is still to be tagged.
const forgottenAfter = 30 * 24 * time.Hour

// Evidence is a status, and the commit that decides it.
type Evidence struct {
	Status Status
	// Commit is the one of this branch that last added to the release. It is nil for Uncommitted.
	Commit *git.Commit
	// Finished is the one that made it Ready, which a person may have added to since.
	Finished *git.Commit
	// Declared is set if a commit's message says that it releases.
	Declared bool
	// Lack says why a release is InProgress.
	Lack string
}

// Subject is a version to find the evidence for.
type Subject struct {
	Component *history.Component
	Version   version.Version
	// Changelog and Manifest are paths from the top, with links followed. Either may be empty.
	Changelog, Manifest string
	// InCheckout is how prepare last wrote this version in the checkout, or the zero value.
	InCheckout Record
}

// commitsCheckout reports whether a commit holds what prepare wrote in the checkout, whatever it is called:
// it is the very next one, and changes no source but through the user's command.
func (s Subject) commitsCheckout(commit *git.Commit, d diff) bool {
	title, ran := titleOf(commit), s.InCheckout.Ran
	isNext := len(commit.Parents) > 0 && commit.Parents[0] == s.InCheckout.Base
	return isNext && (d.source == "" || ran && !declaresChange(title)) || ran && saysRelease(title)
}

func (s Subject) tag() string { return s.Component.TagFor(s.Version.Text) }

// VersionFiles knows where a component's version is written.
type VersionFiles interface {
	// Behind returns the files of a commit that hold the version and don't have the subject's.
	Behind(ctx context.Context, s Subject, commit string) ([]string, error)
	// Explains returns the files that a commit changes just as prepare would.
	Explains(ctx context.Context, s Subject, commit string) ([]string, error)
}

// Finder reads the evidence from a branch's history.
type Finder struct {
	Git     *git.Repo
	Objects *git.Objects
	// Source is nil when git is all there is.
	Source forge.PullRequestSource
	Files  VersionFiles

	// diffs has the answers of diffOf, which components that are released together share.
	diffs map[string]diff
}

// Find returns the evidence that a commit, given by its id, has for a version.
func (f *Finder) Find(ctx context.Context, s Subject, head string) (Evidence, error) {
	now := f.stateAt(head, s)
	if !now.written {
		return Evidence{}, nil
	}
	e, again, err := f.lastStep(ctx, s, head, now)
	if err == nil && e.Commit != nil && now.section.Release.Yanked {
		return Evidence{Status: Shipped, Commit: e.Commit}, nil
	}
	if err != nil || e.Commit == nil || e.Commit.ID == head && e.Finished == e.Commit || IsWorkInProgress(s.Version) {
		return e, err
	}
	later, err := f.declaredLater(ctx, s, e, head)
	if err == nil && later == nil && !now.isBlank() {
		later, err = f.versionedLater(ctx, s, e, head)
	}
	if err != nil {
		return e, err
	} else if later != nil {
		declared := hasOwnMessage(later, s.tag()) || SpeaksOfRelease(later)
		e, again = Evidence{Status: Ready, Commit: later, Finished: later, Declared: declared}, nil
	}
	tip, err := f.newest(ctx, git.Mainline{Tip: head})
	if err != nil {
		return e, err
	}
	last := cmp.Or(e.Finished, e.Commit)
	looksFinished := e.Status == Ready || !now.isBlank() && (now.section.Release.Date != "" || now.inManifest)
	if looksFinished && tip.Date.Sub(last.Date) > forgottenAfter {
		e.Status, e.Commit = Shipped, last
	} else if e.Status == Ready && again != nil {
		e.Commit = again
	}
	return e, nil
}

// newest returns the first commit of a selection, or nil.
func (f *Finder) newest(ctx context.Context, line git.Mainline) (*git.Commit, error) {
	line.Limit = 1
	commits, err := f.Git.Mainline(ctx, line)
	if len(commits) == 0 {
		return nil, err
	}
	return commits[0], err
}

// lastStep goes back from head to the commit that last took the release further, and judges that. again is
// a later commit that prepares it again and shows no progress, as when only the ranges of a dependent change.
func (f *Finder) lastStep(
	ctx context.Context, s Subject, head string, now state,
) (e Evidence, again *git.Commit, err error) {
	// One at a time and without a lower end, since git would first search all of a range.
	line := git.Mainline{Tip: head, Paths: slices.DeleteFunc([]string{s.Changelog, s.Manifest}, isEmpty)}
	for line.Tip != "" {
		commit, err := f.newest(ctx, line)
		if err != nil || commit == nil {
			return e, again, err
		}
		before := state{}
		if line.Tip = ""; len(commit.Parents) > 0 {
			line.Tip, before = commit.Parents[0], f.stateAt(commit.Parents[0], s)
		}
		if step := stepBetween(before, now); step != (progress{}) {
			e.Commit = cmp.Or(e.Commit, commit)
			if decided, err := f.judge(ctx, &e, s, commit, step, now); err != nil || decided {
				return e, again, err
			}
		} else if e.Commit == nil && again == nil {
			if is, err := f.preparesAgain(ctx, s, commit, before, now); err != nil {
				return e, nil, err
			} else if is {
				again = commit
			}
		}
		now = before
	}
	return e, again, nil
}

func (f *Finder) preparesAgain(ctx context.Context, s Subject, commit *git.Commit, before, now state) (bool, error) {
	inManifest, inSection := before.manifest != now.manifest, before.section.Body != now.section.Body
	switch {
	case before.inManifest && !now.inManifest: // it prepares a later version
		return false, nil
	case inManifest && SpeaksOfRelease(commit):
		return true, nil
	case (!inManifest || !inSection) && s.InCheckout.Base == "":
		return false, nil
	}
	d, err := f.diffOf(ctx, commit, s)
	return inManifest && inSection && d.source == "" || s.commitsCheckout(commit, d), err
}

func isEmpty(text string) bool { return text == "" }

// judge reports false for a commit that only adds or removes lines, which leaves the release as it was before.
func (f *Finder) judge(
	ctx context.Context, e *Evidence, s Subject, commit *git.Commit, step progress, now state,
) (decided bool, err error) {
	e.Status = InProgress
	if IsWorkInProgress(s.Version) {
		e.Lack = "its version marks work in progress"
		return true, nil
	}
	d, err := f.diffOf(ctx, commit, s)
	if err != nil {
		return true, err
	}
	title := titleOf(commit)
	dated, _ := time.Parse(time.DateOnly, now.section.Release.Date)
	isOld := !dated.IsZero() && commit.Date.Sub(dated) > forgottenAfter
	signs := step.versioned || slices.Contains(d.versions, s.Version.Text) || step.dated && !isOld
	says := saysRelease(title) && (signs || meansThisRelease(title, s))
	own := hasOwnMessage(commit, s.tag()) || s.commitsCheckout(commit, d)
	if !own && (d.source != "" || !says) {
		if own, err = f.mergesRelease(ctx, s, commit); err != nil {
			return true, err
		}
	}
	e.Declared = own || says
	switch {
	case own, d.source == "" && e.Declared:
		e.Status, e.Finished = Ready, commit
	case step.opened && isOld && (d.source != "" || !signs):
		e.Lack = "its date is long past"
		return true, f.findOldRelease(ctx, e, commit, dated)
	case d.source != "":
		e.Lack = commit.ShortID() + " also changes " + d.source
	case declaresChange(title) && step.opened:
		e.Lack = commit.ShortID() + " is a feature or a fix"
	case opensWork(title) || now.isBlank():
		e.Lack = commit.ShortID() + " only starts it"
	case signs:
		e.Status, e.Finished = Ready, commit
	case step.opened:
		e.Lack = commit.ShortID() + " sets no date and no version, and does not say that it releases"
	default:
		return false, nil
	}
	return true, nil
}

// findOldRelease is for a section that came with an old date, as when a changelog is moved or written up afterwards.
func (f *Finder) findOldRelease(ctx context.Context, e *Evidence, brought *git.Commit, day time.Time) error {
	then, err := f.newest(ctx, git.Mainline{Tip: brought.ID, Until: day.AddDate(0, 0, 1)})
	if then != nil && e.Commit == brought {
		e.Status, e.Commit = Shipped, then
	}
	return err
}

// declaredLater finds a commit that releases what was all written before it.
func (f *Finder) declaredLater(ctx context.Context, s Subject, e Evidence, head string) (*git.Commit, error) {
	later, err := f.Git.Mainline(ctx, git.Mainline{Tip: head, After: e.Commit.ID, Mentions: s.Version.Text})
	if err != nil {
		return nil, err
	}
	for _, commit := range later {
		title := titleOf(commit)
		isListed := RecordOf(RecordsIn(commit), s.Component).Tag == s.tag()
		if isListed || hasOwnMessage(commit, s.tag()) && namesTag(commit.Subject+"\n"+commit.Body, s.tag()) {
			return commit, nil
		}
		names := namesTag(title, s.tag()) || s.Component.Main && namesTag(title, s.Version.Text)
		if e.Status == Ready && e.Declared || !names || !saysRelease(title) {
			continue
		}
		if d, err := f.diffOf(ctx, commit, s); err != nil || d.source == "" {
			return commit, err
		}
	}
	return nil, nil
}

// versionedLater finds a commit that does nothing but set the version in files that still lacked it.
func (f *Finder) versionedLater(ctx context.Context, s Subject, e Evidence, head string) (*git.Commit, error) {
	behind, err := f.Files.Behind(ctx, s, e.Commit.ID)
	if err != nil || behind == nil {
		return nil, err
	}
	later, err := f.Git.Mainline(ctx, git.Mainline{Tip: head, After: e.Commit.ID, Paths: behind})
	for _, commit := range slices.Backward(later) {
		if still, err := f.Files.Behind(ctx, s, commit.ID); err != nil {
			return nil, err
		} else if still != nil {
			continue
		}
		// A later version ends the wait too, and releases nothing.
		d, err := f.diffOf(ctx, commit, s)
		if err != nil || d.source != "" || opensWork(titleOf(commit)) || !slices.Contains(d.versions, s.Version.Text) {
			return nil, err
		}
		return commit, nil
	}
	return nil, err
}

// mergesRelease reports whether a commit lands a release pull request, under whatever
// title, or a branch that is called after the release and has finished it, as in git-flow.
func (f *Finder) mergesRelease(ctx context.Context, s Subject, commit *git.Commit) (bool, error) {
	if len(commit.Parents) > 1 {
		if theirs := commit.Parents[1]; saysRelease(commit.Subject) && strings.Contains(commit.Subject, s.Version.Text) {
			if e, _, err := f.lastStep(ctx, s, theirs, f.stateAt(theirs, s)); err != nil || e.Status == Ready {
				return err == nil, err
			}
		}
		merged, err := f.Git.Log(ctx, git.Range(commit.Parents[0], commit.ID))
		return slices.ContainsFunc(merged, func(c *git.Commit) bool { return RecordsIn(c) != nil }), err
	}
	pr, err := f.PullRequestOf(ctx, commit.ID)
	return strings.HasPrefix(pr.HeadRef, BranchPrefix), err
}

// PullRequestOf asks the forge which pull request merged a commit. Without a token it returns the zero value.
// following are the next commits, since Gitea knows a rebase only by its last.
func (f *Finder) PullRequestOf(ctx context.Context, commit string, following ...string) (forge.PullRequest, error) {
	if f.Source == nil {
		return forge.PullRequest{}, nil
	}
	numbers, err := f.Source.PullRequestsOfCommits(ctx, append(following, commit))
	if err != nil || numbers[commit] == 0 {
		return forge.PullRequest{}, err
	}
	found, err := f.Source.PullRequests(ctx, []int{numbers[commit]})
	return found[numbers[commit]], err
}

// state is how far a release has come at a commit.
type state struct {
	section             changelog.Notes
	written, inManifest bool
	// manifest is that file's text.
	manifest string
}

func (s state) isBlank() bool {
	return s.section.Blank && !strings.HasPrefix(s.section.Body, "No ") // that is a verdict
}

func (f *Finder) stateAt(commit string, s Subject) (at state) {
	if s.Manifest != "" {
		data, _ := f.Objects.File(commit + ":" + s.Manifest) // a file that is missing or unreadable has no version
		value, _ := manifest.Assigned(data)
		if m, err := manifest.Parse(s.Manifest, data); err == nil {
			value = cmp.Or(m.Version, m.SharedVersion, value)
		}
		at.inManifest, at.manifest = version.Parse(value.Text).Same(s.Version), string(data)
	}
	at.section = f.SectionAt(commit, s)
	at.written = at.section.Line > 0 || s.Changelog == "" && at.inManifest
	return at
}

// SectionAt returns the version's section at a commit. It is the zero value if there is none, or only a planned one.
func (f *Finder) SectionAt(commit string, s Subject) changelog.Notes {
	if s.Changelog == "" {
		return changelog.Notes{}
	}
	data, _ := f.Objects.File(commit + ":" + s.Changelog) // a file that is missing or unreadable has no section
	if document, err := changelog.ParseFile(s.Changelog, data); err == nil {
		if section, err := document.Find(s.Component.Name, s.Version.Text); err == nil && section.Release.Version != "" {
			return section
		}
	}
	return changelog.Notes{}
}

// progress is what one commit does for a release. Rewording is none.
type progress struct{ opened, relisted, dated, versioned bool }

func stepBetween(before, now state) progress {
	cited := before.section.Cited
	both := cited.Join(now.section.Cited)
	return progress{
		opened: !before.written,
		relisted: len(now.section.Items) != len(before.section.Items) ||
			len(both.PRs) > len(cited.PRs) || len(both.Commits) > len(cited.Commits),
		dated:     now.section.Release.Date != "" && before.section.Release.Date == "",
		versioned: now.inManifest && !before.inManifest,
	}
}
