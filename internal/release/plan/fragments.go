package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/report"
	"github.com/relnotes/relnotes/internal/release/next"
	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

// read returns a file that need not exist.
func (m *maker) read(name string) (textfile.File, error) {
	return workspace.Optional(m.g.Files.Read(name))
}

// planFragments deletes the fragments that the release uses up.
func (m *maker) planFragments(c *next.Component) error {
	listed := map[string][]string{} // by folder, since asking after each file that is gone would start git for each
	for _, fragment := range c.Notes.Scope.Written.Pending {
		folder, base := path.Split(fragment.Path)
		if _, known := listed[folder]; !known {
			names, err := m.g.Files.List(strings.TrimSuffix(folder, "/"))
			if listed[folder] = names; err != nil {
				return err
			}
		}
		if _, exists := slices.BinarySearch(listed[folder], base); !exists {
			continue
		}
		file, err := m.read(fragment.Path)
		if err != nil {
			return err
		}
		waiting := slices.IndexFunc(fragment.Others, func(name string) bool {
			return !slices.ContainsFunc(m.released, func(other *next.Component) bool { return other.IsAmong([]string{name}) })
		})
		switch {
		case waiting >= 0 && m.options.All:
			m.g.Log.Warnf("%s is kept, since it is also about %s, which is not released", file.Name,
				fragment.Others[waiting])
		case waiting >= 0:
			return report.Refusef(
				"%s is about %s as well as %s, so nothing was written; release them together with --all", file.Name,
				fragment.Others[waiting], c.Flag())
		case m.isEdited(c, fragment.Path, file):
			return report.Refusef("%s has an edit that the base branch's last commit lacks, and would be deleted, "+
				"so nothing was written; commit the edit there first, or undo it", file.Name)
		default:
			m.Changes[fragment.Path] = textfile.Change{File: file, Delete: true}
		}
	}
	return nil
}

// isEdited reports whether a fragment differs from the committed one, from which its entry is made.
func (m *maker) isEdited(c *next.Component, name string, file textfile.File) bool {
	// By its id, since git would read the folder again for each path.
	entry, _ := m.g.Objects.Entry(c.Unreleased.To.Commit, name)
	committed, _ := m.g.Objects.File(entry.ID)
	return markdown.WithLF(string(committed)) != markdown.WithLF(string(file.Data))
}

// planEndOfPreMode deletes the file that `changeset pre exit` leaves for the stable release to remove.
func (m *maker) planEndOfPreMode() error {
	const name = ".changeset/pre.json"
	file, err := m.read(name)
	if file.Exists && m.g.Objects.Exists("HEAD:"+name) {
		m.Changes[name] = textfile.Change{File: file, Delete: true}
	}
	return err
}

// planCopy keeps the file of the version that `changie merge` rebuilds the changelog from equal to the section.
func (m *maker) planCopy(c *next.Component, r *Release, document *changelog.Document) error {
	nameFor, err := m.changieFiles(c)
	if err != nil || nameFor == nil {
		return err
	}
	text, err := document.Excerpt(c.Name, r.Version)
	if err != nil {
		return err
	}
	r.Copy = digest([]byte(text))
	for _, version := range slices.Compact([]string{cmp.Or(c.Record.Version, c.Prepared.Text), c.Prepared.Text, r.Version}) {
		file, err := m.read(nameFor(version))
		if err != nil {
			return err
		}
		if file.Exists && !m.isCopy(c, file, version, text) {
			return report.Refusef("%s differs from the section in %s, which it must repeat, so nothing was written; "+
				"make the edit in %[2]s, and delete %[1]s", file.Name, r.Changelog)
		}
		if version == r.Version {
			m.Changes[nameFor(version)] = textfile.Change{File: file, After: []byte(text)}
		} else if file.Exists {
			m.Changes[nameFor(version)] = textfile.Change{File: file, Delete: true}
		}
	}
	return nil
}

// isCopy reports whether replacing a version's file loses nothing: relnotes wrote it, or git or the changelog has it.
func (m *maker) isCopy(c *next.Component, file textfile.File, version, text string) bool {
	if sum := digest(file.Data); sum == c.Record.Copy || sum == digest([]byte(text)) {
		return true
	}
	document, err := changelog.Parse(file.Data)
	if err != nil {
		return false
	}
	section, err := document.Find("", version)
	if err == nil && c.Evidence.Finished != nil && c.Record.Copy == "" {
		then := m.state.Finder.SectionAt(c.Evidence.Finished.ID, m.state.Subject(c, c.Prepared))
		return section.Body == then.Body || section.Body == c.Section.Body
	}
	return err == nil && section.Body == c.Section.Body
}

func digest(data []byte) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(markdown.WithLF(string(data)))))
}

// changieFiles returns the path of each version's file, or nil for a component that does not use changie.
func (m *maker) changieFiles(c *next.Component) (nameFor func(version string) string, err error) {
	if c.Notes.Scope.Written.Tool != "changie" {
		return nil, nil
	}
	for _, name := range []string{c.Folder + "/.changie.yaml", c.Folder + "/.changie.yml", ".changie.yaml", ".changie.yml"} {
		name = path.Join(".", name)
		file, err := m.read(name)
		if err != nil {
			return nil, err
		} else if !file.Exists {
			continue
		}
		var settings struct {
			ChangesDir string `yaml:"changesDir"`
			VersionExt string `yaml:"versionExt"`
			Projects   []struct {
				Key string `yaml:"key"`
			} `yaml:"projects"`
		}
		if err := yamlfile.DecodeKnown(name, file.Data, &settings); err != nil {
			return nil, err
		}
		folder := path.Join(path.Dir(name), cmp.Or(settings.ChangesDir, ".changes"))
		for _, project := range settings.Projects {
			if c.IsAmong([]string{project.Key}) {
				folder = path.Join(folder, project.Key)
				break
			}
		}
		prefix, extension := "v", "."+cmp.Or(settings.VersionExt, "md")
		if m.g.Objects.Exists("HEAD:" + path.Join(folder, c.Previous.Version.Text+extension)) {
			prefix = ""
		}
		return func(version string) string { return path.Join(folder, prefix+version+extension) }, nil
	}
	return nil, nil
}
