package images

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/manifest"
	"github.com/relnotes/relnotes/internal/text/spelling"
	"github.com/relnotes/relnotes/internal/text/version"
)

// mention is an image as one file names it.
type mention struct {
	name, tag string
	file      string
	// isApp is set where a chart gives the image its appVersion.
	isApp bool
	// isPrimary is set for the image at the top of a chart's values, which is the one that the chart is for.
	isPrimary bool
}

var (
	imageName = lazyre.New(`^[a-z0-9][a-z0-9._-]*(?::\d+/)?[a-z0-9._/-]*$`)
	// imageLine takes an anchor and quotes. It ends a tag where a template starts.
	imageLine = lazyre.New(`^[\s-]*image:\s*(?:&\S+\s+)?["']?([\w./:@-]+)`)
	// runs finds the words of a command that runs or pulls an image, over continued lines.
	runs = lazyre.New(`\b(?:docker|podman) (?:run|pull) ((?:.*\\\r?\n)*.*)`)
	// addsV finds the "v" that a chart's template puts before its appVersion.
	addsV = lazyre.New(`(?:v%s|v\{\{|"v").*\.Chart\.AppVersion`)
)

// isPublic reports whether a text is the name of an image that users could pull. Releases are promoted out of
// a staging registry, and a local one is a test's own.
func isPublic(image string) bool {
	host, _, _ := strings.Cut(path.Dir(image), "/")
	return imageName().MatchString(image) && !slices.Contains(wordsOf(path.Dir(image)), "staging") &&
		!strings.HasPrefix(host, "localhost") && !strings.HasPrefix(host, "127.") && !strings.HasSuffix(host, ".local")
}

// mentionsIn returns the images that files of a commit name.
func (d *detector) mentionsIn(commit string, files []file) (all []mention) {
	for i, text := range d.read(files) {
		found := parseMentions(files[i].path, text)
		if isValues(files[i].path) && len(found) > 0 {
			d.applyAppVersion(found, commit, path.Dir(files[i].path))
		}
		all = append(all, found...)
	}
	return all
}

// applyAppVersion gives a chart's appVersion to the images that it leaves without a tag.
func (d *detector) applyAppVersion(mentions []mention, commit, folder string) {
	files := d.existing(commit, path.Join(folder, string(manifest.Chart)))
	if files == nil {
		return
	}
	chart, err := manifest.Parse(files[0].path, []byte(d.read(files)[0]))
	if err != nil || chart.AppVersion.Text == "" {
		return
	}
	tag := sync.OnceValue(func() string {
		if text := chart.AppVersion.Text; text[0] == 'v' || !d.templatesAddV(commit, folder) {
			return text
		}
		return "v" + chart.AppVersion.Text
	})
	for i := range mentions {
		if mentions[i].tag == "" {
			mentions[i].tag = tag()
		}
		mentions[i].isApp = mentions[i].version().Same(version.Parse(chart.AppVersion.Text))
	}
}

// templatesAddV reports whether a chart's templates put a "v" before its appVersion in an image's tag.
func (d *detector) templatesAddV(commit, chart string) bool {
	var files []file
	for _, entry := range d.list(commit, path.Join(chart, "templates")) {
		if entry.File && (path.Ext(entry.Name) == ".tpl" || hasAny(wordsOf(entry.Name), workloadWords)) {
			files = append(files, file{id: entry.ID})
		}
	}
	for line := range strings.Lines(strings.Join(d.read(files[:min(len(files), maxFiles)]), "\n")) {
		if strings.Contains(line, ".AppVersion") && strings.Contains(strings.ToLower(line), "image") &&
			addsV().MatchString(line) {
			return true
		}
	}
	return false
}

// parseMentions reads a chart's values and a kustomization as YAML. In a README's commands and in other
// manifests it looks at lines alone, since they may be large, or templates that are no YAML yet.
func parseMentions(name, text string) (found []mention) {
	isPrimary := false
	add := func(ref, tag string) {
		image, own := split(ref)
		if isPublic(image) {
			found = append(found, mention{name: image, tag: cmp.Or(tag, own), file: name, isPrimary: isPrimary})
		}
	}
	if isReadme(name) {
		if !spelling.ContainsAny(text, "docker run", "docker pull", "podman run", "podman pull") {
			return nil
		}
		for _, command := range runs().FindAllStringSubmatch(text, maxFiles) {
			for word := range strings.FieldsSeq(command[1]) {
				// One that the reader is told to build may be published nowhere.
				if ref := strings.Trim(word, "`\"'"); strings.Contains(ref, "/") && !strings.Contains(text, "-t "+ref) {
					add(ref, "")
				}
			}
		}
		return found
	}
	if !strings.Contains(text, "image") && !strings.Contains(text, "repository") {
		return nil
	}
	if !isValues(name) && !isKustomization(name) {
		for line := range strings.Lines(text) {
			if !strings.Contains(line, "image:") {
				continue
			}
			if match := imageLine().FindStringSubmatch(line); match != nil {
				add(match[1], "")
			}
		}
		return found
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(text), &root) != nil {
		return nil
	}
	// A chart may keep one registry for all its images.
	registry := ""
	eachMapping(&root, nil, func(keys []string, get func(string) string) {
		if key := last(keys); get("repository")+get("repo")+get("image")+get("name") == "" && (key == "global" || key == "image") {
			registry = cmp.Or(registry, get("registry"), get("imageRegistry"))
		} else if len(keys) == 0 {
			registry = path.Join(get("imageRegistry"), get("imageNamespace"))
		}
	})
	eachMapping(&root, nil, func(keys []string, get func(string) string) {
		key := last(keys)
		isPrimary = slices.Equal(keys, []string{"image"})
		if isKustomization(name) {
			if key == "images" {
				add(cmp.Or(get("newName"), get("name")), get("newTag"))
			}
			return
		}
		ref := cmp.Or(get("repository"), get("repo"), get("image"))
		if strings.HasSuffix(strings.ToLower(key), "image") {
			if own := get("name"); ref == "" || own != "" && !strings.Contains(own, "/") && path.Base(ref) != own {
				ref = path.Join(ref, own)
			}
		}
		if host, _, _ := strings.Cut(ref, "/"); !strings.Contains(host, ".") && ref != "" {
			ref = path.Join(cmp.Or(get("registry"), registry), ref)
		}
		if ref != "" {
			add(ref, cmp.Or(get("tag"), get("imageTag"), get("version")))
		}
	})
	return found
}

// eachMapping visits every mapping with the keys that lead to it, and a reader of its single values.
func eachMapping(node *yaml.Node, keys []string, visit func(keys []string, get func(string) string)) {
	if node.Kind != yaml.MappingNode {
		for _, child := range node.Content {
			eachMapping(child, keys, visit)
		}
		return
	}
	visit(keys, func(wanted string) string {
		for i := 0; i < len(node.Content); i += 2 {
			if value := cmp.Or(node.Content[i+1].Alias, node.Content[i+1]); node.Content[i].Value == wanted &&
				value.Tag != "!!null" {
				return value.Value
			}
		}
		return ""
	})
	for i := 0; i < len(node.Content); i += 2 {
		eachMapping(node.Content[i+1], append(keys, node.Content[i].Value), visit)
	}
}

func last(keys []string) string { return strings.Join(keys[max(0, len(keys)-1):], "") }
