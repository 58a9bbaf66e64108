// Package fakeregistry runs go-containerregistry's registry on loopback for tests.
package fakeregistry

import (
	"io"
	"log"
	"net/http/httptest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Server is a running registry.
type Server struct{ *httptest.Server }

// Start serves an empty registry until Close is called.
func Start() Server {
	return Server{httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))}
}

// Host is what stands before the first slash of a reference.
func (s Server) Host() string { return s.Listener.Addr().String() }

// Push stores "name:tag" as an image for one platform, such as "linux/arm/v7", or
// as an index for several. The same platforms give the same digest.
func (s Server) Push(image string, platforms ...string) (digest string, err error) {
	reference, err := name.ParseReference(s.Host() + "/" + image)
	if err != nil {
		return "", err
	}
	var children []mutate.IndexAddendum
	for _, written := range platforms {
		platform, err := v1.ParsePlatform(written)
		if err != nil {
			return "", err
		}
		child, err := mutate.ConfigFile(empty.Image,
			&v1.ConfigFile{OS: platform.OS, Architecture: platform.Architecture, Variant: platform.Variant})
		if err != nil {
			return "", err
		}
		children = append(children, mutate.IndexAddendum{Add: child, Descriptor: v1.Descriptor{Platform: platform}})
	}
	pushed := children[0].Add
	if len(children) > 1 {
		pushed = mutate.AppendManifests(empty.Index, children...)
	}
	hash, err := pushed.Digest()
	if err != nil {
		return "", err
	}
	return hash.String(), remote.Push(reference, pushed.(remote.Taggable))
}
