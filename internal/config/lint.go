package config

// Lint adjusts the rules of lint, check and audit.
type Lint struct {
	Rules map[string]string `yaml:"rules,omitempty" doc:"A severity for each rule named: error, warning, note or off."`
	Since string            `yaml:"since,omitempty" doc:"The oldest version that lint checks, so that old history need not be cleaned first. Default: all."`
}
