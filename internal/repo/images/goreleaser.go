package images

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"text/template"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/text/safetemplate"
	"github.com/relnotes/relnotes/internal/text/version"
)

// goreleaser is the part of its config that names images.
type goreleaser struct {
	ProjectName string `yaml:"project_name"`
	Env         []string
	Dockers     []goreleaserImage
	Manifests   []goreleaserImage `yaml:"docker_manifests"`
	DockersV2   []goreleaserImage `yaml:"dockers_v2"`
	Kos         []goreleaserImage
}

type goreleaserImage struct {
	// Templates are whole references. In a manifest they are its parts, and Name is its own.
	Templates []string `yaml:"image_templates"`
	Name      string   `yaml:"name_template"`
	// Each of these, or of ko's repositories, gets each of Tags.
	Images, Repositories, Tags []string
	Repository, Main           string
	Bare                       bool
	BaseImportPaths            bool   `yaml:"base_import_paths"`
	SkipPush                   string `yaml:"skip_push"`
	Disable                    string
}

// addDeclared lists the images that the release's own build pushes.
func (d *detector) addDeclared() {
	folder := config.Folders(d.Settings.Paths)[0]
	var names []string
	for _, name := range []string{".goreleaser", "goreleaser", ".config/goreleaser"} {
		names = append(names, path.Join(folder, name+".yml"), path.Join(folder, name+".yaml"))
	}
	// Several components may have the whole repository for want of a folder, but the build is the main one's.
	if files := d.existing(d.Range.To.Commit, names...); files != nil && (folder != "" || d.Range.Component.Main) {
		release := build{tag: d.Range.Tag.Name, version: d.Range.Tag.Version, repository: d.repository}
		for _, ref := range release.goreleaserRefs(d.read(files[:1])[0]) {
			d.addRef(ref, release.version, files[0].path+" declares it")
		}
	}
	if len(d.Images) == 0 && d.builds && d.Range.Component.Main {
		for _, w := range d.releaseWorkflows() {
			for _, ref := range w.refs {
				d.addRef(ref, d.Range.Tag.Version, w.path+" declares it")
			}
		}
	}
}

// build is what the templates of a release's build can know.
type build struct {
	tag, repository string
	version         version.Version
}

// goreleaserRefs returns the references that goreleaser pushes, without the parts of multi-platform images.
// One whose template needs more than the release's names is left out.
func (b build) goreleaserRefs(text string) (refs []string) {
	var settings goreleaser
	if !strings.Contains(text, "docker") && !strings.Contains(text, "kos") || yaml.Unmarshal([]byte(text), &settings) != nil {
		return nil
	}
	expand := b.goreleaserTemplates(settings)
	var parts []string
	each := func(images []goreleaserImage, templates func(goreleaserImage) []string) {
		for _, image := range images {
			skip := expand(cmp.Or(image.SkipPush, image.Disable, "false"))
			if skip != "false" && (skip != "auto" || !b.version.Stable()) {
				continue
			}
			for _, name := range templates(image) {
				if ref := expand(name); !slices.Contains(parts, ref) {
					refs = append(refs, ref)
				}
			}
		}
	}
	each(settings.Manifests, func(image goreleaserImage) []string {
		if own := expand(image.Name); strings.Contains(own, b.version.Text) {
			for _, part := range image.Templates {
				if expand(part) != own {
					parts = append(parts, expand(part))
				}
			}
		}
		return []string{image.Name}
	})
	each(settings.Dockers, func(image goreleaserImage) []string { return image.Templates })
	each(settings.DockersV2, func(image goreleaserImage) []string {
		if image.Tags == nil {
			image.Tags = []string{"{{ .Tag }}"}
		}
		return withTags(image.Images, image.Tags)
	})
	each(settings.Kos, func(image goreleaserImage) []string { return withTags(image.koNames(), image.Tags) })
	return refs
}

// koNames returns the images' names where the config tells them. By default ko appends a hash.
func (image goreleaserImage) koNames() (names []string) {
	program := path.Base(image.Main)
	for _, repository := range append(image.Repositories, image.Repository) {
		if image.BaseImportPaths && program != "." && program != "..." {
			names = append(names, repository+"/"+program)
		} else if image.Bare && !image.BaseImportPaths {
			names = append(names, repository)
		}
	}
	return names
}

// withTags stops at a number that no real build reaches.
func withTags(names, tags []string) (refs []string) {
	for _, name := range names[:min(len(names), maxFiles)] {
		for _, tag := range tags[:min(len(tags), maxFiles)] {
			refs = append(refs, name+":"+tag)
		}
	}
	return refs
}

// goreleaserTemplates returns a function that expands a template, or returns "". It expands only so many.
func (b build) goreleaserTemplates(settings goreleaser) func(string) string {
	env := map[string]string{}
	if b.repository != "" {
		env["GITHUB_REPOSITORY"], env["GITHUB_REPOSITORY_OWNER"] = b.repository, path.Dir(b.repository)
	}
	data := map[string]any{
		"Tag": b.tag, "Version": b.version.Text, "RawVersion": b.version.Core(), "Prerelease": b.version.Prerelease(),
		"Major": b.version.Major(), "Minor": b.version.Minor(), "Patch": b.version.Patch(),
		"IsSnapshot": false, "IsNightly": false, "Env": env,
	}
	if name := cmp.Or(settings.ProjectName, b.repository); name != "" {
		data["ProjectName"] = path.Base(name)
	}
	funcs := template.FuncMap{"tolower": strings.ToLower, "trimprefix": strings.TrimPrefix, "replace": strings.ReplaceAll}
	left := 500
	expand := func(text string) string {
		if !strings.Contains(text, "{{") {
			return text
		}
		// No name needs a loop, and without one a template costs no more than its length.
		if left--; left < 0 || len(text) > 500 || strings.Contains(text, "range") || strings.Contains(text, "define") {
			return ""
		}
		parsed, err := safetemplate.Parse(funcs, safetemplate.Source{Text: text})
		if err != nil {
			return ""
		}
		if text, err = parsed.Execute(data); err != nil || strings.Contains(text, "<no value>") {
			return ""
		}
		return strings.TrimSpace(text)
	}
	for _, setting := range settings.Env {
		if name, value, ok := strings.Cut(expand(setting), "="); ok {
			env[name] = value
		}
	}
	return expand
}
