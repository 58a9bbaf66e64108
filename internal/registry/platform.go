package registry

import (
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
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
	return sliceutil.SortedSet(names), err
}

func declaredPlatforms(descriptor *remote.Descriptor) ([]*v1.Platform, error) {
	switch {
	case descriptor.MediaType.IsSchema1():
		return nil, nil
	case descriptor.MediaType.IsIndex():
		index, err := descriptor.ImageIndex()
		if err != nil {
			return nil, err
		}
		return platformsOfIndex(index)
	}
	image, err := descriptor.Image()
	if err != nil {
		return nil, err
	}
	return platformsOfImage(image)
}

// platformsOfIndex can't loop: an index names its children by digest.
func platformsOfIndex(index v1.ImageIndex) (platforms []*v1.Platform, err error) {
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	for _, child := range manifest.Manifests {
		found, err := platformsOfChild(index, child)
		if err != nil {
			return nil, err
		}
		platforms = append(platforms, found...)
	}
	return platforms, nil
}

// platformsOfChild fetches the child only if it is an index itself, or its entry names no platform.
func platformsOfChild(index v1.ImageIndex, child v1.Descriptor) ([]*v1.Platform, error) {
	switch {
	case child.MediaType.IsIndex():
		nested, err := index.ImageIndex(child.Digest)
		if err != nil {
			return nil, err
		}
		return platformsOfIndex(nested)
	case child.Platform == nil && child.MediaType.IsImage():
		image, err := index.Image(child.Digest)
		if err != nil {
			return nil, err
		}
		return platformsOfImage(image)
	}
	return []*v1.Platform{child.Platform}, nil
}

func platformsOfImage(image v1.Image) ([]*v1.Platform, error) {
	manifest, err := image.Manifest()
	if err != nil || !manifest.Config.MediaType.IsConfig() {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	return []*v1.Platform{config.Platform()}, nil
}

// missingArchitectures returns the wanted architectures that no platform provides. One may be
// written with or without its system and variant, or as image names spell it.
func missingArchitectures(wanted, platforms []string) []string {
	spell := strings.NewReplacer(
		"x86_64", "amd64", "i386", "386", "aarch64", "arm64", "arm64v8", "arm64",
		"arm64/v8", "arm64", "arm32v", "arm/v", "armv", "arm/v")
	return slices.DeleteFunc(slices.Clone(wanted), func(architecture string) bool {
		return slices.ContainsFunc(platforms, func(platform string) bool {
			return strings.Contains("/"+platform+"/", "/"+spell.Replace(strings.ToLower(architecture))+"/")
		})
	})
}
