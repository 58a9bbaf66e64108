package history

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/forge"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/link"
)

// gitSquash starts the message that `git merge --squash` suggests.
const gitSquash = "Squashed commit of the following:"

// squashPart is a commit that a squash's message lists.
type squashPart struct {
	commit *git.Commit
	pr     forge.PullRequest
	// key is the same wherever the commit is listed: its pull request, else its own id if the message has that.
	key string
}

// expandSquashes recovers, from its message, the changes of a branch that was squashed as a
// whole: by `git merge --squash`, or as a pull request from a long-lived branch or for a release.
func (h *reader) expandSquashes(ctx context.Context, r *rangeChanges, changes []*Change) ([]*Change, error) {
	squashes := map[*Change][]squashPart{}
	warn := h.warn
	if r.shippedFor != "" { // that release's notes are not being written
		warn = func(string) {}
	}
	for _, change := range changes {
		if parts := h.partsToList(change, warn); len(parts) > 0 {
			squashes[change] = parts
		}
	}
	if len(squashes) == 0 {
		return changes, nil
	}
	// A branch that is squashed again lists its old commits again.
	seen, err := map[string]bool{}, error(nil)
	if r.shippedFor == "" {
		seen, err = h.releasedParts(ctx, r.Range, squashes)
	}
	for _, change := range changes {
		seen[change.Name()] = true
	}
	var expanded []*Change
	for _, squash := range changes {
		before, whole := len(expanded), true
		for _, part := range squashes[squash] {
			if whole = whole && part.key != ""; part.key != "" && !seen[part.key] {
				seen[part.key] = true
				expanded = append(expanded, &Change{
					PullRequest: part.pr, Landing: part.commit, Commits: []*git.Commit{part.commit},
					Found: "the message of the squash " + squash.Name(), recovered: true, links: h.Links,
				})
			}
		}
		if whole && len(expanded) > before {
			if squash.Title == gitSquash { // its parts cite it
				continue
			}
			squash.Excluded = &Exclusion{Merge, "it only squashes pull requests that are listed on their own"}
		}
		expanded = append(expanded, squash)
	}
	return expanded, err
}

// partsToList returns the parts of a squash that is no change of its own, and otherwise nil.
func (h *History) partsToList(change *Change, warn func(string)) []squashPart {
	if len(change.Commits) != 1 || change.Landing != change.Commits[0] || change.Bot {
		return nil
	}
	parts := squashParts(change.Landing, h.Links)
	if change.Title == gitSquash && len(parts) > 0 {
		if change.Number == 0 {
			return parts
		}
		change.Title = parts[0].pr.Title
	}
	// A release's pull request may bring cherry-picks along. Unlike a list of commits, its notes have no blank lines.
	ofRelease := len(parts) > 1 && strings.Count("\n\n"+change.Landing.Body, "\n\n* ") > 1 &&
		!change.Landing.HasHeading() && namesRelease(change.Title)
	if ofRelease {
		parts = slices.DeleteFunc(parts, func(part squashPart) bool { return namesRelease(part.pr.Title) })
	}
	numbered := 0
	for i, part := range parts {
		if part.pr.Number == 0 {
			parts[i].key = ""
		} else {
			numbered++
		}
	}
	longLived := mayNameLongLivedBranch(change.HeadRef) && longLivedBranch().MatchString(change.HeadRef) ||
		mayNameLongLivedBranch(change.Title) && promotionTitle().MatchString(change.Title)
	switch {
	case longLived && numbered == 0:
		warn(change.Name() + " squashes a whole branch and names none of its pull requests, " +
			"so it is listed as one change; describe it with `relnotes edit`")
	case longLived, ofRelease && numbered > 0, numbered > 1 && numbered == len(parts) && !readBackport(change).marked:
		return parts
	}
	return nil
}

func namesRelease(title string) bool {
	return classify.IsReleaseChore(classify.Change{
		Title: classify.ParseTitle(title), OwnName: func(string) bool { return false },
	})
}

// squashParts reads the list of commits that GitHub or git puts in a squash's message, oldest first.
// Each part has the squash's id and only its own words.
func squashParts(squash *git.Commit, links link.Links) (parts []squashPart) {
	add := func(message, id string, author git.Person) {
		commit := *squash
		subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
		commit.Subject, commit.Body, commit.Author = strings.TrimSpace(subject), strings.TrimSpace(body), author
		part := squashPart{&commit, pullRequestOf(&commit, links), id}
		if part.pr.Title == "" {
			part.pr = forge.PullRequest{Title: commit.Subject}
		}
		if part.pr.Number != 0 {
			part.pr.Body, part.key = commit.Body, links.Cite(part.pr.Number)
		}
		parts = append(parts, part)
	}
	if !strings.HasPrefix(squash.Subject, gitSquash) && !strings.Contains(squash.Body, gitSquash) {
		for _, item := range squash.ListItems() {
			add(item, "", squash.Author)
		}
		return parts
	}
	for _, item := range slices.Backward(strings.Split("\n"+squash.Body, "\ncommit ")[1:]) {
		head, message, _ := strings.Cut(item, "\n\n")
		message = strings.ReplaceAll(message, "\n    ", "\n")
		author := squash.Author
		for value := range (&git.Commit{Body: head}).Trailers("Author") {
			if person, ok := git.ParsePerson(value); ok {
				author = person
			}
		}
		plainMerge := strings.Contains(head, "\nMerge: ") &&
			!isMergeSubject(strings.TrimSpace(strings.SplitN(message, "\n", 2)[0]))
		if id := oneID().FindString(head); id != "" && !plainMerge && strings.TrimSpace(message) != "" {
			add(message, id, author)
		}
	}
	return parts
}

// releasedParts returns the keys of the parts that history has before r, as a commit or in a squash.
func (h *History) releasedParts(ctx context.Context, r Range,
	squashes map[*Change][]squashPart) (map[string]bool, error) {
	released := map[string]bool{}
	if r.From.Commit == "" {
		return released, nil
	}
	walk := git.Range("", r.From.Commit)
	walk.Mentions = []string{gitSquash}
	for _, parts := range squashes {
		for _, part := range parts {
			if n := part.pr.Number; n != 0 {
				ref := h.Links.Cite(n)
				walk.Mentions = append(walk.Mentions, "("+ref+")", "request "+ref+" ")
			}
		}
	}
	earlier, err := h.search(ctx, walk)
	for _, commit := range earlier {
		released[h.Links.Cite(pullRequestOf(commit, h.Links).Number)] = true
		for _, part := range squashParts(commit, h.Links) {
			released[part.key] = true
		}
	}
	return released, err
}

// search returns the commits that a walk from one commit finds by their mentions. Where all
// history is loaded, that spares git a pass over it for each release.
func (h *History) search(ctx context.Context, walk git.Walk) (found []*git.Commit, err error) {
	if !h.whole.hasAll(walk.Include) {
		return h.Git.Log(ctx, walk)
	}
	if h.mentions == nil {
		h.mentions = map[string][]*node{}
		for _, n := range h.whole.nodes {
			for _, text := range []string{n.Subject, n.Body} {
				for key := range mentionKeys(text) {
					h.mentions[key] = append(h.mentions[key], n)
				}
			}
		}
	}
	tip := h.whole.byID[walk.Include[0]]
	for _, mention := range walk.Mentions {
		for key := range mentionKeys(mention) {
			for _, n := range h.mentions[key] {
				if strings.Contains(n.Subject+"\n"+n.Body, mention) && contains(tip, n) {
					found = append(found, n.Commit)
				}
			}
		}
	}
	return found, nil
}

// mentionKeys yields the numbers that a text cites, and gitSquash if it has that.
func mentionKeys(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := !strings.Contains(text, gitSquash) || yield(gitSquash)
		for at := strings.IndexAny(text, "#!"); more && at >= 0; at = strings.IndexAny(text, "#!") {
			rest := strings.TrimLeft(text[at+1:], "0123456789")
			more, text = len(rest) == len(text)-at-1 || yield(text[at+1:len(text)-len(rest)]), rest
		}
	}
}
