// Package config is the schema of .relnotes.yaml.
package config

import (
	"fmt"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
	"github.com/relnotes/relnotes/render"
)

// FileName is the config's name at the top of a repository.
const FileName = ".relnotes.yaml"

// FormatVersion is the newest config format that this build reads.
const FormatVersion = 1

// Config is .relnotes.yaml. The zero value means "detect everything".
type Config struct {
	Version    Format      `yaml:"version,omitempty" doc:"Format version of this file: 1."`
	Repository Slug        `yaml:"repository,omitempty" doc:"OWNER/NAME, or GROUP/SUBGROUP/NAME, for a clone whose remotes don't tell."`
	Forge      link.Kind   `yaml:"forge,omitempty" enum:"github,gitlab,gitea,forgejo" doc:"What the remote's host runs, where its name doesn't tell."`
	Components []Component `yaml:"components,omitempty" doc:"Parts of the repository that have their own tags. Those not listed are still detected."`
	Areas      []Area      `yaml:"areas,omitempty" doc:"Provider headings, in order, for components that have no areas of their own."`
	// DetectAreas is a pointer because its default is true.
	DetectAreas *bool   `yaml:"detect-areas,omitempty" doc:"Also find providers in the tree, labels and titles. Default: true."`
	Labels      Labels  `yaml:"labels,omitempty" doc:"Labels that set an entry's kind, tried before the built-in ones."`
	Skip        Skip    `yaml:"skip,omitempty" doc:"Changes to leave out of the notes."`
	Images      []Image `yaml:"images,omitempty" doc:"Container images of the component whose tags have no prefix, or of the only component."`

	Layout            render.Layout `yaml:"layout,omitempty" enum:"provider,kind,provider-kind,flat" doc:"How entries are grouped. Default: provider where there are providers, else kind."`
	Template          string        `yaml:"template,omitempty" doc:"A Go template file in the repository that replaces the layout."`
	Fragments         []Glob        `yaml:"fragments,omitempty,flow" doc:"Files that each hold a change's release note as plain text. Those of changesets, towncrier, changie, chloggen and go-changelog are found without this."`
	Diff              *bool         `yaml:"diff,omitempty" doc:"Read file contents for changed flags, CRDs, chart values and dependencies. Default: for one release, but not with --all."`
	AllDependencies   bool          `yaml:"all-dependencies,omitempty" doc:"List indirect and development dependencies too."`
	Sections          []Section     `yaml:"sections,omitempty" doc:"The project's own headings, in order, each with the kinds, types and labels that it takes."`
	ChangelogEntry    string        `yaml:"changelog-entry,omitempty" doc:"A Go template for the first paragraph of each entry that update writes, such as {{.Text}} ({{.Citations}}). Default: the form of the entries next to it."`
	VersionFiles      []Glob        `yaml:"version-files,omitempty,flow" doc:"More files in which prepare replaces the main component's last version with the new one."`
	Contributors      bool          `yaml:"contributors,omitempty" doc:"List contributors, with first-timers marked."`
	Prerelease        Channels      `yaml:"prerelease,omitempty" doc:"The prerelease channel of each branch, such as {next: beta}. A name may be a glob. next and prepare take it as --pre."`
	Prereleases       string        `yaml:"prereleases,omitempty" enum:"incremental,cumulative" doc:"What rc.2 lists: changes since rc.1 (incremental, the default) or since the last stable release (cumulative)."`
	RepeatedBackports string        `yaml:"repeated-backports,omitempty" enum:"keep,omit" doc:"Whether a minor release lists a change that a patch of the line before has already shipped. Default: keep."`

	Check    Check    `yaml:"check,omitempty" doc:"The version policy, and what the check command asks for."`
	Lint     Lint     `yaml:"lint,omitempty" doc:"Severities of rules, and how far back lint looks."`
	Polish   Polish   `yaml:"polish,omitempty" doc:"What the polish command tells the model."`
	Announce Announce `yaml:"announce,omitempty" doc:"What the announce command says, and where."`
	Lock     Lock     `yaml:"lock,omitempty" doc:"Which closed issues the lock command locks."`
}

// Parse reads a config; name stands for it in errors.
func Parse(name string, data []byte) (Config, error) {
	var config Config
	err := yamlfile.Decode(name, data, &config)
	return config, err
}

// Validate refuses two components of one name.
func (c Config) Validate() error {
	seen := map[string]bool{}
	for _, component := range c.Components {
		if seen[component.Name] {
			return fmt.Errorf("two components are named %q; give each its own name", component.Name)
		}
		seen[component.Name] = true
	}
	return nil
}

// AreasOf returns the areas that the config gives a component.
func (c Config) AreasOf(component Component) []Area {
	if len(component.Areas) > 0 {
		return component.Areas
	}
	return c.Areas
}

// DetectsAreas reports whether providers are detected beside the configured ones.
func (c Config) DetectsAreas() bool { return c.DetectAreas == nil || *c.DetectAreas }

// CumulativePrereleases reports whether a prerelease starts at the last stable release.
func (c Config) CumulativePrereleases() bool { return c.Prereleases == "cumulative" }

// OmitsRepeatedBackports reports whether a minor release leaves out what patches have shipped.
func (c Config) OmitsRepeatedBackports() bool { return c.RepeatedBackports == "omit" }

// Format is the version of the config's own format.
type Format int

// Validate refuses a format from a later relnotes.
func (f Format) Validate() error {
	if f > FormatVersion {
		return fmt.Errorf("this is format version %d, and this relnotes reads up to %d; upgrade relnotes",
			f, FormatVersion)
	}
	return nil
}

// Slug is OWNER/NAME. It can't name a host, so a config can't send the token elsewhere.
type Slug string

var slug = lazyre.New(`^[\w-]+(?:/[\w.-]*\w[\w.-]*)+$`)

// Validate refuses anything but OWNER/NAME.
func (s Slug) Validate() error {
	if !slug().MatchString(string(s)) {
		return fmt.Errorf("repository must be OWNER/NAME, not %q; the host comes from the remote or GH_HOST", s)
	}
	return nil
}
