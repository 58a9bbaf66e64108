package images

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// lookBack is through how many earlier releases an image's tag is followed.
const lookBack = 4

func (m mention) version() version.Version { return version.Parse(m.tag) }

// awaitsTag is true in a chart that gets its appVersion only when it is packaged.
func (m mention) awaitsTag() bool {
	return m.tag == "" || m.isApp && strings.HasPrefix(m.version().Text, "0.0.0")
}

func (m mention) template() string {
	return m.name + ":" + strings.TrimSuffix(m.tag, m.version().Text) + "{version}"
}

// kinship is what an image's name says about whose it is.
type kinship int

const (
	// foreign is one of Docker's or Kubernetes' own, under another name than the component's.
	foreign kinship = iota
	unknown
	// ownersImage has the name of the repository's owner in its path, and relative that of the component.
	ownersImage
	relative
	namesake
)

func (d *detector) kinshipOf(image string) kinship {
	for _, own := range d.ownNames() {
		if spelling.Key(path.Base(image)) == spelling.Key(own) {
			return namesake
		}
	}
	switch parent := path.Dir(canonical(image)); {
	case slices.ContainsFunc(d.ownNames(), func(own string) bool { return hasName(image, own) }):
		return relative
	case d.isOwners(image):
		return ownersImage
	case parent == "." || parent == "registry.k8s.io" || parent == "k8s.gcr.io":
		return foreign
	}
	return unknown
}

// hasName reports whether the words of a name stand together in an image's.
func hasName(image, name string) bool {
	return strings.Contains("-"+strings.Join(wordsOf(image), "-")+"-", "-"+strings.Join(wordsOf(name), "-")+"-")
}

// isOwners reports whether an image lies in a namespace of the repository's owner, whose name may be cut short there.
func (d *detector) isOwners(image string) bool {
	const shortest = 4
	owner, _, _ := strings.Cut(d.repository, "/")
	namespace := spelling.Key(path.Base(path.Dir(image)))
	return owner != "" && hasName(path.Dir(image), owner) ||
		d.builds && len(namespace) >= shortest && strings.HasPrefix(spelling.Key(owner), namespace)
}

// before returns the last stable release below a version, or the zero Tag.
func (d *detector) before(v version.Version) history.Tag {
	for _, tag := range slices.Backward(d.Range.Component.Releases) {
		if tag.Version.Stable() && tag.Version.Compare(v) < 0 {
			return tag
		}
	}
	return history.Tag{}
}

// isCurrent reports whether a manifest's tag belongs with a release. Manifests are often raised only after
// the release, and not at all for patches.
func (d *detector) isCurrent(m mention, release version.Version, kin kinship) bool {
	v, before := m.version(), d.before(release).Version
	if v.Numbered() && !v.Short() && (v.Same(release) || release.LeadsTo(v)) {
		return true
	}
	_, released := d.Range.Component.Release(v)
	return released && v.Compare(release) <= 0 && (v.Same(before) || v.Same(release) ||
		kin >= relative && (v.SameLine(release) || v.SameLine(before)))
}

// follower is an image whose tag has been current in each release so far, going back.
type follower struct {
	mention
	kin kinship
	// builds is set if the component builds some image.
	builds bool
	// tags are the different ones that it has had.
	tags []string
	// exact is set while each was the release's own version, and isNew if the release before did not have the image.
	exact, isNew, done bool
}

// proven reports whether the tags cannot well be those of another project. The less the name says, the more it takes.
func (f *follower) proven() bool {
	return len(f.tags) >= 3 || len(f.tags) == 2 && (f.kin >= relative || f.kin == ownersImage && f.exact) ||
		f.kin >= relative && (f.isApp && f.builds || f.isNew && f.exact)
}

// addFollowing lists the images whose tags have followed the component's versions.
func (d *detector) addFollowing(mentions []mention) {
	var followers []*follower
	release := d.Range.Tag.Version
	for _, m := range mentions {
		kin := d.kinshipOf(m.name)
		if kin != foreign && (kin == namesake || d.files.Has(m.file) || kin == relative && m.isApp) &&
			d.isCurrent(m, release, kin) {
			followers = append(followers, &follower{mention: m, kin: kin, builds: d.builds, tags: []string{m.tag},
				exact: m.version().SameNumbers(release)})
		}
	}
	earlier := d.before(release)
	for step := 0; step < lookBack && earlier.Name != ""; step++ {
		d.follow(followers, earlier)
		earlier = d.before(earlier.Version)
	}
	for _, f := range followers {
		// With no more history to go by, an image that has had every version is the project's.
		hadAll := earlier.Name == "" && !f.done && f.exact && (len(f.tags) > 1 || f.kin >= relative)
		if (f.proven() || hadAll) && !d.has(f.name) {
			d.add(f.template(), "its tag follows the releases in "+f.file)
		}
	}
}

// has reports whether an image is listed with any tag.
func (d *detector) has(image string) bool {
	return slices.ContainsFunc(d.Images,
		func(known Found) bool { return strings.HasPrefix(canonical(known.Name), canonical(image)+":") })
}

// follow looks at what the undecided followers' files had in an earlier release.
func (d *detector) follow(followers []*follower, release history.Tag) {
	open := sliceutil.Filter(followers, func(f *follower) bool {
		return !f.done && !d.has(f.name) &&
			!slices.ContainsFunc(followers, func(other *follower) bool { return other.name == f.name && other.proven() })
	})
	names := sliceutil.SortedSet(sliceutil.Map(open, func(f *follower) string { return f.file }))
	then := d.mentionsIn(release.Commit, d.existing(release.Commit, names...))
	for _, f := range open {
		// An image may have moved to another registry.
		same := sliceutil.Filter(then,
			func(m mention) bool { return m.file == f.file && path.Base(m.name) == path.Base(f.name) })
		at := slices.IndexFunc(same, func(m mention) bool { return d.isCurrent(m, release.Version, f.kin) })
		if at < 0 {
			f.done, f.isNew = true, len(f.tags) == 1 && same == nil && release.Name == d.before(d.Range.Tag.Version).Name
			continue
		}
		f.tags = sliceutil.AppendNew(f.tags, same[at].tag)
		f.exact = f.exact && same[at].version().Same(release.Version)
	}
}

// addNamesake lists the image of the component's name that its chart uses, or else most of its manifests and examples.
func (d *detector) addNamesake(mentions []mention) {
	isNamesake := func(m mention) bool { return d.kinshipOf(m.name) == namesake }
	named := sliceutil.Filter(mentions, isNamesake)
	if at := slices.IndexFunc(named, func(m mention) bool { return isValues(m.file) }); at >= 0 {
		d.addIfOwn(named[at].name, named, "the chart uses it in "+named[at].file)
		return
	}
	if d.addFromChart(mentions); len(d.Images) > 0 {
		return
	}
	named = append(named, sliceutil.Filter(d.mentionsIn(d.Range.To.Commit, d.samples()), isNamesake)...)
	// An image for testing has no version, and counts only where none has.
	versioned := sliceutil.Filter(named, d.hasOwnVersion)
	if len(versioned) > 0 {
		named = sliceutil.Filter(named, func(m mention) bool {
			return slices.ContainsFunc(versioned, func(other mention) bool { return other.name == m.name })
		})
	}
	uses, most := map[string]int{}, mention{}
	for _, m := range named {
		if uses[canonical(m.name)]++; uses[canonical(m.name)] > uses[canonical(most.name)] {
			most = m
		}
	}
	if 2*uses[canonical(most.name)] > len(named) {
		d.addIfOwn(most.name, named, "most manifests use it, such as "+most.file)
	}
}

// addFromChart lists the image that the component's chart is for, under another name than the component's. It has
// a word of that name and one of its versions, or the whole name and a tag that is left for the release to fill in.
func (d *detector) addFromChart(mentions []mention) {
	for _, m := range mentions {
		kin, why := d.kinshipOf(m.name), "the chart is for it in "+m.file
		switch {
		case !m.isPrimary || kin == foreign || !d.Range.Component.Main && !d.files.Has(m.file):
		case d.builds && d.hasOwnVersion(m) && hasAny(wordsOf(m.name), wordsOf(strings.Join(d.ownNames(), "-"))):
			d.add(m.template(), why)
			return
		case kin == relative && m.awaitsTag() && strings.Contains(path.Dir(m.name), "/"):
			d.addAsBuilt(m.name, why)
			return
		}
	}
}

// hasOwnVersion reports whether a tag is one of the component's versions or lines.
func (d *detector) hasOwnVersion(m mention) bool {
	v := m.version()
	isIt := func(tag history.Tag) bool {
		return tag.Version.Same(v) || v.Short() && strings.Contains(v.Text, ".") && v.Stable() && tag.Version.SameLine(v)
	}
	return v.Numbered() && (isIt(d.Range.Tag) || slices.ContainsFunc(d.Range.Component.Releases, isIt))
}

// addIfOwn lists an image of the component's name, unless it may be that of the product that a library or a chart
// is named after. Its tag is spelled like the highest that manifests give it.
func (d *detector) addIfOwn(image string, mentions []mention, why string) {
	uses := sliceutil.Filter(mentions, func(m mention) bool { return canonical(m.name) == canonical(image) })
	numbered := sliceutil.Filter(uses, func(m mention) bool { return m.version().Numbered() })
	own := sliceutil.Filter(numbered, d.hasOwnVersion)
	switch {
	case len(own) > 0 && (d.builds || strings.Contains(canonical(image), "/")) && 2*len(own) >= len(numbered):
		numbered = own
	case !d.isOwners(image) || len(numbered) > 0 && !d.builds:
		return
	}
	if len(numbered) > 0 {
		highest := slices.MaxFunc(numbered, func(a, b mention) int {
			return cmp.Or(a.version().Compare(b.version()), strings.Compare(a.tag, b.tag))
		})
		highest.name = image
		d.add(highest.template(), why)
	} else {
		d.addAsBuilt(image, why)
	}
}

// addAsBuilt lists an image whose tag no manifest spells, if the build shows how it does.
func (d *detector) addAsBuilt(image, why string) {
	if prefix, known := d.prefixInBuild(image); known {
		d.add(image+":"+prefix+"{version}", why)
	} else {
		d.Unspelled = image
	}
}

// addSiblings lists the images that are deployed like a listed one: from its place, with the component's name in
// theirs, and with the same tag in the manifests.
func (d *detector) addSiblings(mentions []mention) {
	for _, found := range d.Images {
		image, tag := split(found.Name)
		for _, m := range mentions {
			alike := func(other mention) bool {
				// Any image may be "latest", and only a chart gives the same tag to those that have none.
				return canonical(other.name) == canonical(image) && other.tag == m.tag && m.tag != "latest" &&
					(m.tag != "" || m.file == other.file && isValues(m.file))
			}
			isRelative := func(own string) bool { return hasName(path.Base(m.name), own) }
			if path.Dir(canonical(m.name)) == path.Dir(canonical(image)) && slices.ContainsFunc(d.ownNames(), isRelative) &&
				!d.has(m.name) && slices.ContainsFunc(mentions, alike) {
				d.add(m.name+":"+tag, "it has the tag of "+image+" in "+m.file)
			}
		}
	}
}
