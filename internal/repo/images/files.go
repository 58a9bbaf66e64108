package images

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/version"
)

const (
	// maxDepth is how many folders below the component's manifests are looked for.
	maxDepth = 5
	// maxFiles is how many manifests are read, and how many samples if those tell nothing.
	maxFiles = 40
)

// The words of names that tell where manifests are, and which are worth reading.
var (
	deployWords = strings.Fields(`chart charts config deploy deployment deployments helm infra install k8s kube
		kubernetes kustomize manifest manifests operations ops`)
	sampleWords   = strings.Fields("compose demo doc docs example examples sample samples")
	workloadWords = strings.Fields("controller cronjob daemonset deploy deployment job manager operator statefulset")
	// Files and folders with these have no image, and some are very large.
	idleWords = strings.Fields(`clusterrole clusterrolebinding crd crds dashboard dashboards monitor rbac role
		rolebinding service serviceaccount`)
	idleFolders = strings.Fields("crd crds rbac templates")
)

// layout is what the trees tell, before any file is read.
type layout struct {
	// manifests are the files that most likely deploy the component, best first.
	manifests []file
	// spare are examples, bundles and the README, and sampleFolders hold more of them.
	spare, sampleFolders []file
	// builds is set if the component has a Dockerfile or the like.
	builds  bool
	isChart bool
}

type file struct {
	path, id string
	// rank is lowest for the files that say most.
	rank int
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/-_.", r) })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

func isValues(name string) bool { return strings.HasPrefix(path.Base(name), "values.") }

func isReadme(name string) bool { return strings.EqualFold(path.Base(name), "readme.md") }

func isKustomization(name string) bool { return strings.HasPrefix(path.Base(name), "kustomization.") }

func (d *detector) list(commit, folder string) []git.TreeEntry {
	entries, err := d.w.Objects.Folder(commit, folder)
	d.err = cmp.Or(d.err, err)
	return entries
}

// findFiles looks through the component's folders, and through those for deployment at the top.
func (d *detector) findFiles() {
	commit, folders := d.Range.To.Commit, config.Folders(d.Settings.Paths)
	if d.isChart = git.Lookup(d.list(commit, folders[0]), string(manifest.Chart)).File; d.isChart {
		return
	}
	for _, entry := range d.list(commit, "") {
		if entry.Folder && !slices.Contains(folders, "") && slices.Contains(deployWords, entry.Name) {
			folders = append(folders, entry.Name)
		}
	}
	for _, folder := range folders {
		d.walk(folder, d.list(commit, folder), maxDepth, false)
	}
	d.manifests = best(d.manifests)
}

// samples returns the examples and bundles that are worth reading.
func (d *detector) samples() []file {
	for _, folder := range d.sampleFolders {
		if d.builds || !strings.HasPrefix(path.Base(folder.path), "doc") { // a manual may be thousands of folders
			d.walk(folder.path, d.list(d.Range.To.Commit, folder.path), maxDepth-1, true)
		}
	}
	return best(d.spare)
}

func best(files []file) []file {
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(a.rank-b.rank, strings.Count(a.path, "/")-strings.Count(b.path, "/"), strings.Compare(a.path, b.path))
	})
	files = slices.Compact(files)
	return files[:min(len(files), maxFiles)]
}

func (d *detector) walk(folder string, entries []git.TreeEntry, depth int, amongSamples bool) {
	for _, entry := range entries {
		switch name := entry.Name; {
		case entry.File && isYAML(name) && name[0] != '.':
			d.consider(file{path: path.Join(folder, name), id: entry.ID}, amongSamples)
		case entry.File && depth == maxDepth && isReadme(name) && d.files.Has(path.Join(folder, name)):
			d.spare = append(d.spare, file{path: path.Join(folder, name), id: entry.ID})
		case entry.File:
			if strings.Contains(name, "Dockerfile") || name == "Containerfile" || name == ".ko.yaml" {
				d.builds = d.builds || !amongSamples && d.files.Has(path.Join(folder, name))
			}
		case !entry.Folder || depth == 0 || name[0] == '.' || name[0] == '_' || d.isOtherVersion(name):
		case slices.Contains(sampleWords, name) && !amongSamples:
			d.sampleFolders = append(d.sampleFolders, file{path: path.Join(folder, name)})
		case slices.Contains(sampleWords, name) || !classify.IsSideFolder(name):
			below, err := d.w.Objects.Tree(entry.ID)
			d.err = cmp.Or(d.err, err)
			d.walk(path.Join(folder, name), below, depth-1, amongSamples)
		}
	}
}

// isOtherVersion reports whether a folder, such as deploy/v1.2.0, keeps the files of another release.
func (d *detector) isOtherVersion(name string) bool {
	if !strings.Contains(name, ".") {
		return false
	}
	v := version.Parse(name)
	return v.Numbered() && !v.Same(d.Range.Tag.Version)
}

func (d *detector) consider(f file, isSample bool) {
	folder, name := path.Split(f.path)
	place, words := wordsOf(folder), wordsOf(name)
	named := slices.ContainsFunc(d.ownNames(), func(own string) bool { return strings.Contains(name, strings.ToLower(own)) })
	switch {
	case hasAny(place, idleFolders):
		return
	case strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), d.Range.Tag.Version.Text):
		isSample = true // the bundle that installs this release
	case isValues(name) || isKustomization(name):
		f.rank = 0
	case hasAny(words, workloadWords):
		f.rank = 1
	case hasAny(words, idleWords) || name == string(manifest.Chart):
		return
	case named:
		f.rank = 2
	case hasAny(place, deployWords) || hasAny(words, deployWords) || hasAny(words, []string{"compose"}):
		f.rank = 3
	default:
		return
	}
	if isSample || hasAny(words, sampleWords) || hasAny(words, []string{"install", "bundle"}) { // those repeat the others
		d.spare = append(d.spare, f)
	} else {
		d.manifests = append(d.manifests, f)
	}
}

// read returns the text of each file, or "" for one that is no text or is too large.
// A blobless clone downloads them in one request.
func (d *detector) read(files []file) []string {
	ids := make([]string, len(files))
	for i, f := range files {
		ids[i] = f.id
	}
	if d.err == nil {
		d.err = d.w.Git.Prefetch(d.ctx, ids)
	}
	texts := make([]string, len(files))
	for i := 0; i < len(ids) && d.err == nil; i++ {
		data, err := d.w.Objects.File(ids[i])
		if !errors.Is(err, git.ErrTooLarge) {
			d.err = err
		}
		texts[i], _ = textfile.Text(data) // what is no text names no image
	}
	return texts
}

// existing returns those of the files that a commit has.
func (d *detector) existing(commit string, names ...string) (files []file) {
	for _, name := range names {
		entry, err := d.w.Objects.Entry(commit, name)
		if d.err = cmp.Or(d.err, err); entry.File {
			files = append(files, file{path: name, id: entry.ID})
		}
	}
	return files
}
