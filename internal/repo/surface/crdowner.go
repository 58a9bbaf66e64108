package surface

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/git"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/repo/surface/gosource"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/spelling"
)

// ownCRDs drops the items that other projects decide, and marks those whose kind another group has too.
// seen has the CRDs in the files that changed.
func (w *walker) ownCRDs(items []Item, files parser[crds], seen map[crdName]bool) []Item {
	if items = slices.DeleteFunc(items, isRegenerated); len(items) == 0 {
		return nil
	}
	kinds := sliceutil.SortedSet(sliceutil.Map(items, func(item Item) string { return crdOf(item).kind }))
	groups := w.addUnchanged(seen, files, kinds)
	isOwn, bundles := w.ownerTest(groups), map[string]bool{}
	isWhole := func(item Item) bool { return !strings.Contains(item.Name, ".") }
	for _, item := range items {
		bundles[item.File] = bundles[item.File] || isWhole(item) && !isOwn(crdOf(item))
	}
	items = slices.DeleteFunc(items, func(item Item) bool {
		// What comes or goes in one file with another project's CRDs is theirs, though its Go types are copied here too.
		inBundle := isWhole(item) && bundles[item.File] && !bears(w.Names, item.Source+item.Name)
		return inBundle || !isOwn(crdOf(item))
	})
	ofKind := map[string]int{}
	for name := range seen {
		ofKind[name.kind]++
	}
	for i, item := range items {
		items[i].Ambiguous = ofKind[crdOf(item).kind] > 1
	}
	return items
}

func crdOf(item Item) crdName {
	kind, _, _ := strings.Cut(item.Name, ".")
	return crdName{item.Source, kind}
}

var groupField = lazyre.New(`group"?: *["']?([a-z0-9-]+(?:\.[a-z0-9-]+)+)`)

// addUnchanged adds the other CRDs of those kinds to seen, and returns the groups of all that the project has.
// Decoding every file for that would take seconds in a large provider.
func (w *walker) addUnchanged(seen map[crdName]bool, files parser[crds], kinds []string) (groups []string) {
	for _, file := range w.crdFiles(w.To) {
		data := w.read(w.entry(w.To, file).ID)
		match := groupField().FindSubmatch(data)
		if match == nil || !w.isShipped(file) || !bytes.Contains(data, []byte(crdKind)) {
			continue
		}
		groups = append(groups, string(match[1]))
		if slices.ContainsFunc(kinds, func(kind string) bool { return bytes.Contains(data, []byte("kind: "+kind)) }) {
			for name := range files.at(w.To, file)[0].value {
				seen[name] = true
			}
		}
	}
	for name := range seen {
		groups = append(groups, name.group)
	}
	return sliceutil.SortedSet(groups)
}

// ownerTest tells the project's CRDs from copies. Its groups are those that its Go source declares, or that bear
// its name. Where there are none, nothing shows a CRD to be another's.
func (w *walker) ownerTest(groups []string) func(crdName) bool {
	own := sliceutil.Filter(groups, func(group string) bool { return bears(w.Names, group) })
	if len(own) < len(groups) {
		own = append(own, w.declaredGroups()...)
	}
	words := strings.Fields(classify.NameOf(strings.Join(w.Names, " ")))
	return func(name crdName) bool {
		return len(own) == 0 || bears(words, name.group) || bears(w.Names, name.kind) ||
			slices.ContainsFunc(own, func(group string) bool { return domainOf(group) == domainOf(name.group) })
	}
}

func bears(names []string, text string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return len(spelling.Key(name)) > 2 && strings.Contains(spelling.Key(text), spelling.Key(name))
	})
}

// domainOf returns the part of a group that one project has for itself. Kubernetes' domains are shared by many.
func domainOf(group string) string {
	labels := strings.Split(group, ".")
	if strings.HasSuffix(group, "k8s.io") {
		return group
	}
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

var (
	groupDeclaration = lazyre.New(`(?:\+groupName=|Group(?:Name)?\s*[:=]\s*")([a-z0-9-]+(?:\.[a-z0-9-]+)+)`)
	groupFile        = lazyre.New(`(?:^|/)(?:apis?|v\d\w*)/(?:.*/)?(?:doc|register|\w*group\w*)\.go$`)
)

// declaredGroups returns the API groups whose types the project defines in Go, at either commit.
func (w *walker) declaredGroups() (groups []string) {
	ids := map[string]bool{}
	for _, commit := range []string{w.From, w.To} {
		for _, file := range w.allFiles(commit) {
			if gosource.IsSource(file) && groupFile().MatchString(file) {
				ids[w.entry(commit, file).ID] = true
			}
		}
	}
	sorted := slices.Sorted(maps.Keys(ids))
	w.Prefetch(sorted)
	for _, id := range sorted {
		for _, match := range groupDeclaration().FindAllSubmatch(w.read(id), -1) {
			groups = sliceutil.AppendNew(groups, string(match[1]))
		}
	}
	return groups
}

// kubernetesTypes has, for the types that CRDs embed most, fields that no other type has together.
var kubernetesTypes = [][]string{
	{"containers", "ephemeralContainers"}, {"containers", "nodeName", "restartPolicy"}, // pod
	{"template", "backoffLimit", "completions"},                // job
	{"image", "terminationMessagePath", "livenessProbe"},       // container
	{"awsElasticBlockStore", "downwardAPI"},                    // volume
	{"mountPath", "mountPropagation", "subPathExpr"},           // volume mount
	{"accessModes", "dataSource", "volumeMode"},                // volume claim
	{"nodeAffinity", "podAffinity", "podAntiAffinity"},         // affinity
	{"maxSkew", "whenUnsatisfiable"},                           // topology spread
	{"runAsNonRoot", "seLinuxOptions", "windowsOptions"},       // security contexts
	{"configMapKeyRef", "fieldRef", "resourceFieldRef"},        // variable's source
	{"configMapRef", "prefix", "secretRef"},                    // variables' source
	{"httpGet", "tcpSocket", "exec"},                           // probe and hook
	{"clusterIPs", "externalTrafficPolicy", "sessionAffinity"}, // service
	{"limits", "requests"},                                     // resources
}

func isKubernetesType(f *field) bool {
	// A pod's template, however it is cut down. The CRD's own spec, below its version, may have containers too.
	if spec := f.children["spec"]; spec != nil && spec.children["containers"] != nil && f.properties[servedProperty] == "" {
		return true
	}
	return slices.ContainsFunc(kubernetesTypes, func(names []string) bool {
		return sliceutil.All(names, func(name string) bool { return f.children[name] != nil })
	})
}

// isRegenerated is true for a difference within Kubernetes' own types, unless a change to the project's Go source
// alone made it: a struct can embed one of them and add fields.
func isRegenerated(item Item) bool {
	// Kubernetes 1.30 gave the name in every reference to an object this default.
	ofReference := item.Property == defaultProperty && item.To == `""` && strings.HasSuffix(item.Name, ".name")
	return (item.embedded || ofReference) && !slices.ContainsFunc(item.By, func(change *history.Change) bool {
		has := func(test func(string) bool) bool {
			return slices.ContainsFunc(change.Files, func(f git.File) bool { return test(f.Path) })
		}
		return has(gosource.IsSource) && !has(func(file string) bool { return path.Base(file) == string(manifest.GoMod) })
	})
}
