package next

import (
	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/gate"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// JSON encodes versions as `relnotes next --format json` prints them.
func JSON(all []Version) (string, error) {
	return markdown.EncodeJSON(struct {
		Schema int       `json:"schema"`
		Next   []Version `json:"next"`
	}{1, append([]Version{}, all...)})
}

// Explain tells the user which changes decide the version, and what the gate finds in it.
func (v Version) Explain(log report.Log, links link.Links) {
	const shown = 10
	switch {
	case v.reason != "":
		log.Notice(v.reason)
	case len(v.Deciding) == 0:
		log.Noticef("a %s release follows the packages that it depends on, or is released with", v.Bump)
	default:
		log.Noticef("%s for a %s release:", report.Count(len(v.Deciding), "change calls", "changes call"), v.Bump)
		for _, entry := range v.Deciding[:min(shown, len(v.Deciding))] {
			log.Noticef("  %s: %s", gate.NameEntry(entry, links), whyDeciding(entry))
		}
		if more := len(v.Deciding) - shown; more > 0 {
			log.Noticef("  and %d more", more)
		}
	}
	if v.Guessed {
		log.Noticef("%s rests on a guess: no label, type or fragment declares the size of these changes", v.Tag)
	}
	gate.Warn(log, v.Findings)
}

func whyDeciding(entry changelog.Entry) string {
	switch {
	case entry.Bump != 0:
		return "declared " + entry.Bump.String()
	case entry.Breaking:
		return "breaking"
	case entry.KindGuessed:
		return string(entry.Kind) + ", by its wording"
	default:
		return string(entry.Kind)
	}
}
