package images

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

const workflowFolder = ".github/workflows"

// workflow is one of GitHub Actions that runs for the release's tag.
type workflow struct {
	path, text string
	// refs are what its steps with Docker's actions name.
	refs []string
}

type workflowFile struct {
	On   yaml.Node
	Env  map[string]string
	Jobs map[string]struct {
		Env   map[string]string
		Steps []step
	}
}

type step struct {
	Uses string
	Env  map[string]string
	With struct{ Images, Tags, Flavor, Push string }
}

var (
	expression = lazyre.New(`\$\{\{\s*([\w.-]+)\s*\}\}`)
	// alwaysEnabled finds a condition that holds for every release.
	alwaysEnabled = lazyre.New(`,enable=(?:true|\$\{\{\s*github.event_name != 'pull_request'\s*\}\})\s*$`)
	// dropsV finds a shell's ways to take the v off the tag.
	dropsV = lazyre.New(`(?:GITHUB_REF#refs/tags/|GITHUB_REF_NAME#)v\}`)
)

func (d *detector) releaseWorkflows() []workflow {
	if d.workflows != nil {
		return d.workflows
	}
	var files []file
	for _, entry := range d.list(d.Range.To.Commit, workflowFolder) {
		if entry.File && isYAML(entry.Name) && len(files) < 2*maxFiles {
			files = append(files, file{path: path.Join(workflowFolder, entry.Name), id: entry.ID})
		}
	}
	release := build{tag: d.Range.Tag.Name, version: d.Range.Tag.Version, repository: d.repository}
	d.workflows = []workflow{}
	for i, text := range d.read(files) {
		if refs, runs := release.workflowRefs(text); runs {
			d.workflows = append(d.workflows, workflow{files[i].path, text, refs})
		}
	}
	return d.workflows
}

// prefixInBuild returns what stands before the version in an image's tags, where no manifest shows it: what
// does in the git tag, unless a workflow drops that. It is not known if a workflow may do so in some other way.
func (d *detector) prefixInBuild(image string) (prefix string, known bool) {
	if !strings.HasSuffix(d.Range.Tag.Name, "v"+d.Range.Tag.Version.Text) {
		return "", true
	}
	if d.existing(d.Range.To.Commit, ".promu.yml") != nil { // the build tool of Prometheus and its exporters
		return "v", true
	}
	workflows := d.releaseWorkflows()
	for _, w := range workflows {
		if strings.Contains(strings.ReplaceAll(w.text, " ", ""), image+":${{github.ref_name}}") {
			return "v", true
		}
	}
	if slices.ContainsFunc(workflows, func(w workflow) bool { return dropsV().MatchString(w.text) }) {
		return "", true
	}
	return "v", len(workflows) == 0
}

// workflowRefs reports whether a workflow that deals with images runs for the release, and returns those that it names.
func (b build) workflowRefs(text string) (refs []string, runs bool) {
	var file workflowFile
	if !strings.Contains(text, "docker") && !strings.Contains(text, "image") ||
		!strings.Contains(text, "tags:") && !strings.Contains(text, "release") ||
		yaml.Unmarshal([]byte(text), &file) != nil || !b.triggers(&file.On) {
		return nil, false
	}
	for _, name := range slices.Sorted(maps.Keys(file.Jobs)) {
		job := file.Jobs[name]
		for _, step := range job.Steps {
			refs = append(refs, b.stepRefs(step, job.Env, file.Env)...)
		}
	}
	return refs, true
}

// stepRefs returns the references that a step pushes, or names for a later one to push.
func (b build) stepRefs(s step, jobEnv, fileEnv map[string]string) (refs []string) {
	items := func(list, separators string) (found []string) {
		for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			item = alwaysEnabled().ReplaceAllString(item, "")
			item = b.expand(strings.TrimPrefix(strings.TrimSpace(item), "name="), s.Env, jobEnv, fileEnv)
			// Registries take names in lower case only.
			if name, _ := split(strings.ToLower(item)); isPublic(name) && strings.Contains(name, "/") {
				found = append(found, name+item[min(len(name), len(item)):])
			}
		}
		return found
	}
	switch action, _, _ := strings.Cut(s.Uses, "@"); {
	case action == "docker/metadata-action" && !strings.Contains(s.With.Flavor, "fix="):
		return withTags(items(s.With.Images, "\n"), b.metadataTags(s.With.Tags))
	case action == "docker/build-push-action" && s.With.Push != "" && s.With.Push != "false":
		// Tags with more, such as "-arm64", are mostly parts of another.
		return sliceutil.Filter(items(s.With.Tags, "\n,"), func(ref string) bool { return strings.HasSuffix(ref, ":"+b.tag) })
	}
	return nil
}

// triggers reports whether the events under "on" include a release, or a push of the tag.
func (b build) triggers(on *yaml.Node) bool {
	var events struct {
		Push    struct{ Tags yaml.Node }
		Release yaml.Node
	}
	if on.Kind != yaml.MappingNode {
		return slices.ContainsFunc(append(on.Content, on), func(event *yaml.Node) bool { return event.Value == "release" })
	}
	if on.Decode(&events) != nil {
		return false
	}
	return !events.Release.IsZero() ||
		slices.ContainsFunc(append(events.Push.Tags.Content, &events.Push.Tags), func(pattern *yaml.Node) bool {
			// A filter's "+" repeats the character before it.
			return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern.Value, "+", "*"), b.tag)
		})
}

// expand fills in the tag, the repository and variables, two deep. Other expressions stay.
func (b build) expand(text string, scopes ...map[string]string) string {
	for range 2 {
		text = expression().ReplaceAllStringFunc(text[:min(len(text), 500)], func(whole string) string {
			name := expression().FindStringSubmatch(whole)[1]
			for _, env := range scopes {
				if variable, ok := strings.CutPrefix(name, "env."); ok && env[variable] != "" {
					return env[variable]
				}
			}
			switch {
			case name == "github.ref_name" || name == "github.event.release.tag_name":
				return b.tag
			case name == "github.repository" && b.repository != "":
				return b.repository
			case name == "github.repository_owner" && b.repository != "":
				return path.Dir(b.repository)
			}
			return whole
		})
	}
	return text
}

// metadataTags returns the first tag that docker/metadata-action's rules give the whole version unconditionally.
func (b build) metadataTags(rules string) []string {
	if strings.TrimSpace(rules) == "" {
		return []string{b.tag}
	}
	for rule := range strings.Lines(strings.ReplaceAll(rules, " ", "")) {
		switch strings.TrimSpace(rule) {
		case "type=ref,event=tag", "type=semver,pattern={{raw}}":
			return []string{b.tag}
		case "type=semver,pattern={{version}}":
			return []string{b.version.Text}
		case "type=semver,pattern=v{{version}}":
			return []string{"v" + b.version.Text}
		}
	}
	return nil
}
