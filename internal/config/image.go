package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/version"
)

// Image is a template for the name of a container image.
type Image struct {
	Name          string   `yaml:"name" doc:"The full reference. {version} is the version without a v, {tag} the git tag and {arch} each architecture."`
	Architectures []string `yaml:"architectures,omitempty,flow" doc:"With {arch} in the name, one image for each; without, the architectures that the one image must have."`
	Versions      string   `yaml:"versions,omitempty" doc:"The versions that have this image, such as '< 1.24'. Default: all."`
}

var imageReference = lazyre.New(`^[A-Za-z0-9][\w.:/-]*$`)

// Validate refuses a name that can't become a reference, and a malformed range.
func (i Image) Validate() error {
	switch {
	case i.Name == "":
		return errors.New("an image needs a name, such as registry.example/app:v{version}")
	case !imageReference().MatchString(i.expand("1.0.0", "v1.0.0", "amd64")):
		return fmt.Errorf("%q is not an image reference; the placeholders are {version}, {tag} and {arch}", i.Name)
	case strings.Contains(i.Name, "{arch}") && len(i.Architectures) == 0:
		return fmt.Errorf("%q has {arch}; list the architectures too", i.Name)
	}
	for _, arch := range i.Architectures {
		if !imageReference().MatchString(arch) {
			return fmt.Errorf("%q is not an architecture; write one such as amd64 or linux/arm/v7", arch)
		}
	}
	if _, err := semver.NewConstraint(i.Versions); i.Versions != "" && err != nil {
		return fmt.Errorf("%q is not a range of versions; write one such as '>= 1.24, < 2'", i.Versions)
	}
	return nil
}

// For returns the images of one release: none if its version is out of range.
func (i Image) For(v version.Version, tag string) []changelog.Image {
	if versions, err := semver.NewConstraint(i.Versions); i.Versions != "" && err == nil {
		// A prerelease is pushed to where its release will be.
		if !versions.Check(semver.MustParse(v.Core())) {
			return nil
		}
	}
	if !strings.Contains(i.Name, "{arch}") {
		return []changelog.Image{{Ref: i.expand(v.Text, tag, ""), Architectures: i.Architectures}}
	}
	var images []changelog.Image
	for _, arch := range i.Architectures {
		images = append(images, changelog.Image{Ref: i.expand(v.Text, tag, arch), Architectures: []string{arch}})
	}
	return images
}

// expand writes "+" as "_", as Helm does, because registries refuse it in a tag.
func (i Image) expand(version, tag, arch string) string {
	plus := strings.NewReplacer("+", "_")
	return strings.NewReplacer("{version}", plus.Replace(version), "{tag}", plus.Replace(tag),
		"{arch}", arch).Replace(i.Name)
}
