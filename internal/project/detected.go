package project

import (
	"fmt"

	"github.com/relnotes/relnotes/internal/config"
	"github.com/relnotes/relnotes/internal/history"
)

// Detected returns the config with what detection finds at HEAD written into it.
// Where there is no config yet, it starts from other tools' settings.
func (p *Project) Detected() (config.Detection, error) {
	detection := config.Detection{Config: p.Config}
	if !p.configured {
		imported, err := config.ImportAll(p.ReadFile)
		if err != nil {
			return detection, fmt.Errorf("%w; mend that file, or move it away to start without it", err)
		}
		detection.Config, detection.Imported, detection.Left = imported.Config, imported.Files, imported.Left
	}
	detection.Components = nil
	for _, component := range p.Components {
		scope, err := p.scope(history.Range{Target: history.Target{Component: component}, To: history.Point{Commit: "HEAD"}})
		if err != nil {
			return detection, err
		}
		settings := scope.Component
		if len(settings.Tags) == 0 {
			settings.Tags = component.Prefixes()
		}
		detection.Components = append(detection.Components, settings)
		detection.Providers = append(detection.Providers, scope.Areas)
	}
	return detection, nil
}
