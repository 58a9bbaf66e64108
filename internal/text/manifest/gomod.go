package manifest

import (
	"bytes"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

func (m *Manifest) readGoMod(data []byte) error {
	start := len(data) - len(bytes.TrimPrefix(data, utf8BOM))
	asWritten := func(_, version string) (string, error) { return version, nil }
	file, err := modfile.Parse(m.File, data[start:], asWritten)
	if err != nil {
		// ParseLax accepts the directives of a later Go, but skips replace too.
		if file, _ = modfile.ParseLax(m.File, data[start:], asWritten); file == nil {
			return err
		}
	}
	if file.Module != nil {
		m.Name = file.Module.Mod.Path
	}
	if file.Go != nil {
		m.Requires = file.Go.Version
	}
	replacements := map[module.Version]module.Version{}
	for _, replace := range file.Replace {
		replacements[replace.Old] = replace.New
	}
	for _, require := range file.Require {
		end := start + require.Syntax.End.Byte // the version ends the line, and the path may have its text too
		written := valueIn(data, max(end-len(require.Mod.Version)-len(`"`), 0), end, require.Mod.Version)
		dependency := Dependency{Name: require.Mod.Path, Version: written, Kind: Direct}
		if require.Indirect {
			dependency.Kind = Indirect
		}
		replacement, replaced := replacements[require.Mod]
		if !replaced {
			replacement, replaced = replacements[module.Version{Path: require.Mod.Path}]
		}
		switch {
		case !replaced:
		case replacement.Version == "":
			dependency.Path = replacement.Path
		case replacement.Path != dependency.Name:
			dependency.Source, dependency.Version = replacement.Path, Value{Text: replacement.Version}
		default:
			dependency.Version = Value{Text: replacement.Version}
		}
		m.Dependencies = append(m.Dependencies, dependency)
	}
	return nil
}
