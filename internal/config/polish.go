package config

// Polish holds only text for the model. Which model is asked, and how, never comes from a repository.
type Polish struct {
	Guide string `yaml:"guide,omitempty" doc:"A file in the repository with the house style for notes."`
}
