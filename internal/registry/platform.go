package registry

import (
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// platformsOf lists what an image runs on, as "linux/arm/v7". Attestations, which
// an index files under unknown/unknown, and artifacts such as charts run on nothing.
func platformsOf(descriptor *remote.Descriptor) ([]string, error) {
	platforms, err := declaredPlatforms(descriptor)
	var names []string
	for _, platform := range platforms {
		if platform != nil && platform.Architecture != "" && platform.Architecture != "unknown" {
			names = append(names, path.Join(platform.OS, platform.Architecture, platform.Variant))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func declaredPlatforms(descriptor *remote.Descriptor) ([]*v1.Platform, error) {
	if !descriptor.MediaType.IsIndex() {
		platform, err := platformOfImage(descriptor)
		return []*v1.Platform{platform}, err
	}
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	var platforms []*v1.Platform
	for _, child := range manifest.Manifests {
		platforms = append(platforms, child.Platform)
	}
	return platforms, nil
}

func platformOfImage(descriptor *remote.Descriptor) (*v1.Platform, error) {
	if descriptor.MediaType.IsSchema1() {
		return nil, nil
	}
	image, err := descriptor.Image()
	if err != nil {
		return nil, err
	}
	manifest, err := image.Manifest()
	if err != nil || !manifest.Config.MediaType.IsConfig() {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return config.Platform(), nil
}

// lacking returns the wanted architectures that no platform provides. One may be
// written with or without its system and variant, or as image names spell it.
func lacking(wanted, platforms []string) []string {
	spell := strings.NewReplacer(
		"x86_64", "amd64", "i386", "386", "aarch64", "arm64", "arm64v8", "arm64", "arm64/v8", "arm64", "arm32v", "arm/v", "armv", "arm/v")
	return slices.DeleteFunc(slices.Clone(wanted), func(architecture string) bool {
		return slices.ContainsFunc(platforms, func(platform string) bool {
			return strings.Contains("/"+platform+"/", "/"+spell.Replace(strings.ToLower(architecture))+"/")
		})
	})
}
