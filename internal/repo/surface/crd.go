package surface

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// crdName identifies a CRD wherever its file is: projects keep copies, and move them.
type crdName struct{ group, kind string }

// crds has each CRD's versions as the children of a field.
type crds map[crdName]*field

func (w *walker) crdSource() source {
	parts := newSchemaParts()
	files, decoded := newParser(w.store, parts.parseCRDs), newParser(w.store, parts.decodeCRDs)
	seen := map[crdName]bool{}
	compare := func(s span) (items []Item, unparsed []string) {
		revisions, unparsed := files.across(s)
		was, is, fileOf := crds{}, crds{}, map[crdName]string{}
		for _, r := range revisions {
			// A file that shows no CRD at one end may be damaged there.
			if r.was == nil && r.is != nil && decoded.fails(s.from, r.file) ||
				r.was != nil && r.is == nil && decoded.fails(s.to, r.file) {
				unparsed = append(unparsed, r.file)
				continue
			}
			for name, crd := range r.was {
				was[name], fileOf[name] = merge(was[name], crd), cmp.Or(fileOf[name], r.file)
			}
			for name, crd := range r.is {
				is[name], fileOf[name] = merge(is[name], crd), r.file
			}
		}
		for name := range fileOf {
			seen[name] = true
			mayBeHidden := was[name] == nil && decoded.fails(s.from, unparsed...) ||
				is[name] == nil && decoded.fails(s.to, unparsed...)
			if mayBeHidden || (was[name] == nil || is[name] == nil) && w.hasCopy(files, s, name) {
				continue
			}
			var c fieldComparer
			c.template.Type, c.template.Source, c.template.File = changelog.CRD, name.group, fileOf[name]
			c.compare(name.kind, was[name], is[name])
			items = append(items, c.items...)
		}
		return items, unparsed
	}
	refine := func(items []Item) []Item { return w.ownCRDs(items, files, seen) }
	return source{reads: mayHoldCRDs, compare: compare, expect: files.expect, refine: refine, movable: true, nested: true}
}

// hasCopy reports whether a file that the span leaves alone defines the CRD too.
func (w *walker) hasCopy(files parser[crds], s span, name crdName) bool {
	others := slices.DeleteFunc(w.crdFiles(s.to), func(file string) bool { return slices.Contains(s.files, file) })
	return slices.ContainsFunc(files.at(s.to, others...), func(p *parsed[crds]) bool { return p.value[name] != nil })
}

// crdFiles returns the files whose path says that they hold CRDs. Reading every YAML file would cost too much.
func (w *walker) crdFiles(commit string) []string {
	return sliceutil.Filter(w.allFiles(commit), func(file string) bool {
		return mayHoldCRDs(file) && strings.Contains(strings.ToLower(file), "crd")
	})
}

// merge joins two copies of a field; the first decides where they disagree.
func merge(first, second *field) *field {
	if first == nil || second == nil || first.hasChildrenOf(second) {
		return cmp.Or(first, second)
	}
	merged := &field{properties: first.properties, children: maps.Clone(first.children)}
	for name, child := range second.children {
		merged.children[name] = merge(merged.children[name], child)
	}
	return merged
}
