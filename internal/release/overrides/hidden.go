package overrides

import (
	"fmt"
	"maps"
	"slices"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// learnHidden returns the changes that no line of the draft stands for, except the kept ones.
func (l *learner) learnHidden() []Selector {
	hide := sliceutil.Filter(l.previous.Hide, func(selector Selector) bool { return !l.isCited(selector) })
	handled, cited := maps.Clone(l.kept), map[ref]bool{}
	for _, e := range l.edited {
		for _, one := range e.changes {
			handled[one], cited[one.ref] = true, true
		}
	}
	for _, selector := range hide {
		for _, one := range l.find(selector) {
			handled[one] = true
		}
	}
	for at, s := range l.sources {
		for _, one := range l.refsOfSource(at) {
			if handled[one] || s.omitted {
				continue
			}
			selector := one.selector()
			if cited[one.ref] || selector == "" {
				selector = l.selector(one)
			}
			hide = sliceutil.AppendNew(hide, selector)
			at := slices.IndexFunc(l.edited, func(e editedEntry) bool {
				return e.byHand && slices.Contains(e.line.mentions, one.pr)
			})
			if at >= 0 && !cited[one.ref] && !l.before.hidden[one] {
				l.warn(l.edited[at].line.number, "this only mentions %s, which is hidden now; to cite it, put it at the end",
					selector)
			}
			if s.Breaking && !l.before.hidden[one] {
				l.warnings = append(l.warnings,
					fmt.Sprintf("the breaking change %q is hidden now, also from the version check", excerpt(s.Text)))
			}
		}
	}
	return hide
}
