// Package registry confirms that a release's container images exist.
package registry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/relnotes/relnotes/changelog"
)

const (
	pollInterval = 10 * time.Second
	imageTimeout = time.Minute
)

// Verifier asks registries about images, with the user's Docker credentials.
type Verifier struct {
	// Wait is how long, in all, to wait for images that are still being built.
	Wait time.Duration
	// Pause takes each pause of that wait.
	Pause func(ctx context.Context, reason string, d time.Duration) error
}

// pending is what a build that is still running may yet mend.
type pending string

func (p pending) Error() string { return string(p) }

// Verify returns the images with their digests and platforms, or an error that
// names each one that is missing or lacks an architecture. twins are the images
// of the release's other tags: they need not exist, and are noted where identical.
func (v *Verifier) Verify(ctx context.Context, images, twins []changelog.Image) ([]changelog.Image, error) {
	images = slices.Clone(images)
	for {
		problems, err := confirm(ctx, images)
		if err != nil {
			return nil, err
		}
		if len(problems) == 0 {
			return images, markIdentical(ctx, images, slices.Clone(twins))
		}
		reason := strings.Join(problems, "; ")
		if v.Wait <= 0 {
			return nil, fmt.Errorf("%s; push what is missing, or give a running build more time with --wait", reason)
		}
		pause := min(v.Wait, pollInterval)
		v.Wait -= pause
		if err := v.Pause(ctx, reason, pause); err != nil {
			return nil, err
		}
	}
}

// confirm fills in the images that have no digest yet, and says what is pending.
func confirm(ctx context.Context, images []changelog.Image) (problems []string, err error) {
	for i, image := range images {
		if image.Digest != "" {
			continue
		}
		found, err := inspect(ctx, image)
		if problem, ok := errors.AsType[pending](err); ok {
			problems = append(problems, fmt.Sprintf("image %s %s", image.Ref, problem))
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("verifying image %s: %w", image.Ref, err)
		}
		images[i] = found
	}
	return problems, nil
}

func inspect(ctx context.Context, image changelog.Image) (changelog.Image, error) {
	reference, err := name.ParseReference(image.Ref)
	if err != nil {
		return image, fmt.Errorf("%w; write registry/name:tag, with the name in lower case", err)
	}
	ctx, cancel := context.WithTimeout(ctx, imageTimeout)
	defer cancel()
	descriptor, err := remote.Get(reference, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		switch refusal.StatusCode {
		case http.StatusNotFound:
			return image, pending("does not exist")
		case http.StatusUnauthorized, http.StatusForbidden: // also the answer for a name that has never been pushed
			return image, pending(fmt.Sprintf("does not exist or needs `docker login %s`", reference.Context().RegistryStr()))
		}
	}
	if err != nil {
		return image, err
	}
	if image.Platforms, err = platformsOf(descriptor); err != nil {
		return image, err
	}
	if missing := lacking(image.Architectures, image.Platforms); len(missing) > 0 {
		return image, pending(fmt.Sprintf("lacks %s (it has %v)", strings.Join(missing, ", "), image.Platforms))
	}
	image.Digest = descriptor.Digest.String()
	return image, nil
}

func markIdentical(ctx context.Context, images, twins []changelog.Image) error {
	if _, err := confirm(ctx, twins); err != nil {
		return err
	}
	for i, image := range images {
		for _, twin := range twins {
			if twin.Digest == image.Digest && twin.Ref != image.Ref {
				images[i].IdenticalTo = append(images[i].IdenticalTo, twin.Ref)
			}
		}
	}
	return nil
}
