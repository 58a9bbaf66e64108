package polish

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/model"
	"github.com/relnotes/relnotes/internal/release"
	"github.com/relnotes/relnotes/internal/repo/workspace"
)

// Step returns polishing as a step of another job. It may be called again for the same changes, or for other
// components: an answer is paid for once, and a model that has failed is not asked again.
func Step(w *workspace.Workspace, store Store, m model.Model) release.Polisher {
	once := &remembering{Model: m, replies: map[string]string{}}
	return func(ctx context.Context, n *release.Notes, settled func(changelog.Refs) bool) (release.Polished, error) {
		r, err := start(ctx, w, n, false, settled)
		if err != nil {
			return release.Polished{}, err
		}
		var polished release.Polished
		if err := (&asker{run: r, model: once, journal: &journal{}}).askAll(ctx); ctx.Err() != nil {
			return polished, ctx.Err()
		} else if err != nil {
			if errors.Is(err, model.ErrTimeout) { // for shorter prompts too
				once.failure = model.ErrTimeout
			}
			// The cause may name a private server, so it is only logged.
			outcome := "the model gave no usable answer, so " +
				report.Count(len(r.pending()), "change has", "changes have") + " the rules' lines"
			w.Log.Warn(outcome + ": " + report.Message(err))
			polished.Remarks = []string{"T" + outcome[1:] + "."}
		}
		for _, doubt := range r.stored.Doubts { // those of earlier runs too
			polished.Remarks = append(polished.Remarks, "The model is in doubt about "+r.describeDoubt(doubt))
		}
		polished.Writes, err = r.finish(store)
		return polished, err
	}
}

// remembering asks a model each prompt once, and not at all after a failure that a shorter prompt would meet too.
type remembering struct {
	model.Model
	replies map[string]string
	failure error
}

func (m *remembering) Ask(ctx context.Context, prompt string, schema json.RawMessage) (model.Reply, error) {
	if text, asked := m.replies[prompt]; asked {
		return model.Reply{Text: text}, nil
	} else if m.failure != nil {
		return model.Reply{}, m.failure
	}
	reply, err := m.Model.Ask(ctx, prompt, schema)
	if err == nil {
		m.replies[prompt] = reply.Text
	} else if !isTooMuch(err) {
		m.failure = err
	}
	return reply, err
}
