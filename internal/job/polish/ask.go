package polish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/model"
)

// The most that the changes of one prompt may weigh.
const (
	// askedWeight makes a prompt of about 25,000 tokens, and an answer of about 3,000.
	askedWeight = 120 << 10
	// printedWeight is for an agent, which is asked by hand and has a large context.
	printedWeight = 640 << 10
)

// asker puts a run's questions to a model.
type asker struct {
	*run
	model   model.Model
	journal *journal
	tokens  model.Tokens
	asked   int
}

// askAll asks about the pending changes in batches, which shrink if they are too much for the model.
// After a failure the run has the lines of the batches before it.
func (a *asker) askAll(ctx context.Context) error {
	defer a.reportUse()
	pending := a.pending()
	total, limit, timeouts := len(pending), askedWeight, 0
	for len(pending) > 0 {
		batch := firstBatch(pending, limit)
		a.w.Log.Progressf("asking %s: %d of %d changes done", a.model.Name(), total-len(pending), total)
		err := a.askBatch(ctx, a.question(batch, len(batch) == len(pending)))
		if errors.Is(err, model.ErrTimeout) {
			timeouts++
		}
		switch {
		case err == nil:
			pending = pending[len(batch):]
		case !isTooMuch(err):
			return err
		case len(batch) == 1 || timeouts > 2:
			return report.Hint(err, "give the model a larger context, of 32,000 tokens, or choose a faster one")
		default:
			limit = 0
			for _, c := range batch[:len(batch)/2] {
				limit += c.weight()
			}
			a.w.Log.Noticef("%s; asking about fewer changes at a time", err)
		}
	}
	return nil
}

// askBatch sends back, once, the lines that other words could mend.
func (a *asker) askBatch(ctx context.Context, q question) error {
	proposals, err := a.ask(ctx, q)
	if err != nil {
		return err
	}
	again := question{refused: sliceutil.Filter(proposals, func(p *proposal) bool { return p.mendable })}
	if again.refused != nil {
		for _, p := range again.refused {
			again.about = sliceutil.AppendNew(again.about, p.changes...)
		}
		mended, err := a.ask(ctx, again)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			a.w.Log.Warnf("the refused lines could not be sent back: %s", report.Message(err))
		}
		proposals = withMended(proposals, mended)
	}
	a.take(proposals, q.about)
	return nil
}

// withMended replaces refused lines by those of a second answer that pass. That answer may change nothing else.
func withMended(first, second []*proposal) []*proposal {
	repeats := func(p *proposal) bool {
		return slices.ContainsFunc(first, func(kept *proposal) bool {
			return kept.why == "" && kept.part == p.part && kept.Text == p.Text
		})
	}
	var all []*proposal
	taken := map[*proposal]bool{}
	for _, p := range first {
		mends := sliceutil.Filter(second, func(other *proposal) bool {
			return p.mendable && other.why == "" && other.part == p.part && !repeats(other) &&
				sliceutil.All(other.changes, func(c *change) bool { return slices.Contains(p.changes, c) })
		})
		if mends == nil {
			all = append(all, p)
		}
		for _, mended := range mends {
			if !taken[mended] {
				all, taken[mended] = append(all, mended), true
			}
		}
	}
	return all
}

func (a *asker) ask(ctx context.Context, q question) ([]*proposal, error) {
	prompt, err := a.prompt(ctx, q)
	if err != nil {
		return nil, err
	}
	proposed, err := a.journal.reply(a.model.Name(), prompt)
	if errors.Is(err, errNotKept) {
		if proposed, err = a.send(ctx, prompt); isTooMuch(err) && q.refused == nil {
			a.journal.overlong = append(a.journal.overlong, prompt)
		}
	}
	if err != nil {
		return nil, err
	}
	return a.review(ctx, proposed)
}

func (a *asker) send(ctx context.Context, prompt string) (answer, error) {
	reply, err := a.model.Ask(ctx, prompt, schema())
	a.tokens.In, a.tokens.Out = a.tokens.In+reply.Tokens.In, a.tokens.Out+reply.Tokens.Out
	if err != nil {
		return answer{}, err
	}
	a.asked++
	proposed, err := parseAnswer(reply.Text)
	if err != nil {
		return answer{}, err
	}
	if err := a.journal.keep(a.model.Name(), prompt, reply.Text); err != nil {
		a.w.Log.Warnf("the answer could not be kept for another try: %s", err)
	}
	return proposed, nil
}

// isTooMuch reports whether a shorter prompt may be answered.
func isTooMuch(err error) bool {
	return errors.Is(err, model.ErrTooLong) || errors.Is(err, errCutOff) || errors.Is(err, model.ErrTimeout)
}

func (a *asker) reportUse() {
	a.w.Log.Done()
	used := ""
	if a.tokens != (model.Tokens{}) {
		used = fmt.Sprintf(", with %d tokens in and %d out", a.tokens.In, a.tokens.Out)
	}
	if a.asked > 0 || used != "" {
		a.w.Log.Noticef("%s gave %s%s", a.model.Name(), report.Count(a.asked, "answer", "answers"), used)
	}
}
