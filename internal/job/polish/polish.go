// Package polish has a language model choose and word a release's entries. The model proposes; each line is held
// to the evidence, and what passes is stored as overrides that are marked as a model's.
package polish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/release/claims"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/release/overrides"
	"github.com/relnotes/relnotes/internal/repo/changelogfile"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

// Options say where the answer comes from, and what becomes of it.
type Options struct {
	// Model is asked, unless there is an Answer.
	Model model.Model
	// Answer is the file that holds the answer to what Prompt returned.
	Answer string
	// Again forgets what a model has said of the release.
	Again  bool
	DryRun bool
}

// run is the polishing of one release.
type run struct {
	w        *workspace.Workspace
	n        *release.Notes
	changes  changes
	style    style
	evidence *evidence.Release
	checker  *claims.Checker
	// stored is the model's layer, with the lines that were accepted so far.
	stored            overrides.Model
	accepted, refused int
	answered          bool
	// doubts are those of this run.
	doubts []overrides.Line
}

func start(
	ctx context.Context, w *workspace.Workspace, n *release.Notes, again bool, prepared func(changelog.Refs) bool,
) (*run, error) {
	r := &run{w: w, n: n, changes: changesOf(n, prepared), stored: n.Edits.Model}
	if again {
		r.stored = overrides.Model{}
	}
	r.checker = claims.New(w.Git, w.Remote.Links, n)
	r.evidence = r.checker.Evidence
	pattern, err := changelogfile.Locate(w, n.Range.Component)
	if err != nil {
		return nil, err
	}
	r.evidence.Changelog = string(pattern)
	r.style, err = readStyle(ctx, w, n)
	return r, err
}

// pending returns the changes that the model has a say in and has not seen.
func (r *run) pending() []*change {
	return sliceutil.Filter(r.changes.all, func(c *change) bool { return c.closed == "" && !r.stored.HasSeen(c.refs) })
}

// question asks about a batch. The last one of a large release also asks for the intro and the highlights, unless
// the release has a section already.
func (r *run) question(batch []*change, last bool) question {
	if !last || r.changes.prepared {
		return question{about: batch}
	}
	r.n.Polish(r.stored)
	entries := sliceutil.Filter(r.n.Release.Entries, func(e changelog.Entry) bool { return !e.Dependency })
	return question{about: batch, summary: len(entries) >= largeRelease}
}

// take keeps the lines that passed, and names the others. asked are the changes that the model saw.
func (r *run) take(proposals []*proposal, asked []*change) {
	// listed is the answer's word on each change. Entries come before omissions, and win.
	listed := map[*change]bool{}
	isOut := func(c *change) bool {
		if is, said := listed[c]; said {
			return !is
		}
		return !slices.ContainsFunc(r.n.Release.Entries, func(e changelog.Entry) bool { return e.Overlaps(c.refs) })
	}
	var accepted []*proposal
	for _, p := range proposals {
		if p.why == "" && p.part == highlightPart && sliceutil.All(p.changes, isOut) {
			p.why = "the notes don't list that"
		}
		if p.why != "" {
			r.refuse(p)
			continue
		}
		if p.part == omitPart && listed[p.changes[0]] {
			continue
		}
		if accepted = append(accepted, p); p.part == entryPart || p.part == omitPart {
			for _, c := range p.changes {
				listed[c] = p.part == entryPart
			}
		}
	}
	r.accepted += len(accepted)
	layer := r.layer(accepted)
	seen := map[*change]bool{}
	for _, c := range slices.AppendSeq(slices.Clip(asked), maps.Keys(listed)) {
		seen[c] = true
	}
	for _, c := range r.changes.all {
		if seen[c] {
			layer.Asked = append(layer.Asked, overrides.SelectorsOf(c.refs)...)
		}
	}
	r.stored, r.doubts, r.answered = r.stored.With(layer), append(r.doubts, layer.Doubts...), true
}

// finish makes the notes follow the model, and returns the writes that store its edits.
func (r *run) finish(store Store) ([]textfile.Change, error) {
	if !r.answered {
		return nil, nil
	}
	for _, effect := range r.n.Polish(r.stored) {
		r.w.Log.Warn("the model " + effect.What)
	}
	for _, doubt := range r.doubts {
		r.w.Log.Notice("the model is in doubt about " + r.describeDoubt(doubt))
	}
	r.w.Log.Noticef("%s passed and %d refused; the notes have %s, and %d without the model",
		report.Count(r.accepted, "line", "lines"), r.refused,
		report.Count(len(r.n.Release.Entries), "entry", "entries"), len(r.n.Edits.Unpolished.Entries))
	return store(r.n, r.n.Edits.File)
}

func (r *run) describeDoubt(doubt overrides.Line) string {
	var about proposal
	for _, selector := range doubt.For {
		if c := r.changes.find(id(selector)); c != nil {
			about.changes = append(about.changes, c)
		}
	}
	return cmp.Or(about.names(), "the release") + ": " + markdown.Note(markdown.OneLine(doubt.Text.String()))
}

func (r *run) refuse(p *proposal) {
	r.refused++
	said := ""
	if p.Text != "" {
		said = fmt.Sprintf(" (%q)", evidence.Shorten(markdown.OneLine(markdown.Unescape(p.Text)), 100))
	}
	r.w.Log.Warnf("refused %s%s: %s", p.subject(), said, p.why)
}

// Prompt returns the prompt for the changes that no model has seen, which is empty if there are none.
func Prompt(ctx context.Context, w *workspace.Workspace, n *release.Notes, again bool) (string, error) {
	r, err := start(ctx, w, n, again, nil)
	if err != nil {
		return "", err
	}
	pending := r.pending()
	batch := firstBatch(pending, printedWeight)
	if len(pending) == 0 {
		w.Log.Notice(nothingNew)
		return "", nil
	} else if len(batch) < len(pending) {
		w.Log.Noticef("this prompt has %d of %d changes; after --answer, --prompt without --again gives the next",
			len(batch), len(pending))
	}
	return r.prompt(ctx, r.question(batch, len(batch) == len(pending)))
}

const nothingNew = "no change is new to the model; --again asks about all of them anew"

// Store returns the writes that make a file the release's overrides.
type Store func(n *release.Notes, file overrides.File) ([]textfile.Change, error)

// Run stores what passes of a model's answers. A dry run returns the change to the overrides file as a diff.
func Run(ctx context.Context, w *workspace.Workspace, n *release.Notes, store Store, o Options) (diff string, err error) {
	r, err := start(ctx, w, n, o.Again, nil)
	if err != nil {
		return "", err
	}
	kept := &journal{}
	if !o.DryRun {
		file, err := workspace.Optional(w.Files.Read(n.Edits.Name))
		if err = cmp.Or(err, file.Writable()); err != nil { // before anything is paid for
			return "", err
		}
	}
	switch {
	case o.Answer != "":
		err = r.takeFile(ctx, o.Answer)
	case len(r.pending()) == 0:
		w.Log.Notice(nothingNew)
		return "", nil
	default:
		if !o.DryRun {
			kept, err = openJournal(ctx, w.Git)
		}
		if err == nil {
			err = (&asker{run: r, model: o.Model, journal: kept}).askAll(ctx)
		}
	}
	if err != nil {
		if kept.answers > 0 {
			w.Log.Noticef("no file was changed; the next run goes on from the %s kept in %s",
				report.Count(kept.answers, "answer", "answers"), kept.dir)
		}
		return "", err
	}
	if r.accepted == 0 && r.refused > 0 {
		kept.clear()
		return "", report.Refusal("every line of the answer was refused, so the notes stay as they were")
	}
	writes, err := r.finish(store)
	if err != nil {
		return "", err
	}
	for i := range writes {
		writes[i].Summary = "the model's lines; read them with `relnotes generate`, and commit the file to keep them"
	}
	if diff, err = textfile.Write(ctx, w.Log, o.DryRun, writes...); err != nil {
		return "", err
	}
	kept.clear()
	if section, err := changelogfile.Section(w, n.Range.Component, n.Release); err == nil && n.Release.Version != "" {
		w.Log.Noticef("%s has a section for %s already, which stays its text", section.Name, n.Release.Version)
	}
	return diff, nil
}

// takeFile takes an answer to the prompt that Prompt returns now. Its lines may be about any change, so that
// a refused one can be mended.
func (r *run) takeFile(ctx context.Context, name string) error {
	file, err := r.w.Dir.Read(name)
	if err != nil {
		return fmt.Errorf("%w; check --answer", err)
	}
	text, err := textfile.Text(file.Data)
	var a answer
	if err == nil {
		a, err = parseAnswer(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	proposals, err := r.review(ctx, a)
	if err != nil {
		return err
	}
	batch, inBatch := firstBatch(r.pending(), printedWeight), map[*change]bool{}
	for _, c := range batch {
		inBatch[c] = true
	}
	isNew := func(p *proposal) bool {
		return slices.ContainsFunc(p.changes, func(c *change) bool { return inBatch[c] })
	}
	if proposals != nil && !slices.ContainsFunc(proposals, isNew) { // it only mends an earlier answer
		batch = nil
	}
	r.take(proposals, batch)
	return nil
}
