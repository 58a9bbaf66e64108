package registry

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/testing/fakeregistry"
)

type fixture struct {
	fakeregistry.Server
	t *testing.T
}

func start(t *testing.T) fixture {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := fakeregistry.Start()
	t.Cleanup(server.Close)
	return fixture{server, t}
}

func (f fixture) push(image string, platforms ...string) string {
	digest, err := f.Push(image, platforms...)
	if err != nil {
		f.t.Fatal(err)
	}
	return digest
}

func (f fixture) image(name string, architectures ...string) changelog.Image {
	return changelog.Image{Ref: f.Host() + "/" + name, Architectures: architectures}
}

func TestVerifyAddsDigestsPlatformsAndTwins(t *testing.T) {
	f := start(t)
	all := []string{"linux/arm/v7", "unknown/unknown", "linux/amd64"}
	index, single := f.push("app:v1.0.1", all...), f.push("app-arm64:v1.0.1", "linux/arm64/v8")
	f.push("app:v1.0.0", all...)
	f.push("app-arm64:v1.0.0", "linux/arm64")
	images := []changelog.Image{f.image("app:v1.0.1", "amd64", "armv7"), f.image("app-arm64:v1.0.1", "arm64")}
	twins := []changelog.Image{f.image("app:v1.0.0"), f.image("app-arm64:v1.0.0"), f.image("never:pushed")}

	got, err := new(Verifier).Verify(t.Context(), images, twins)
	want := slices.Clone(images)
	want[0].Digest, want[0].Platforms, want[0].IdenticalTo = index, []string{"linux/amd64", "linux/arm/v7"}, []string{twins[0].Ref}
	want[1].Digest, want[1].Platforms = single, []string{"linux/arm64/v8"}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestVerifyNamesAllThatIsMissing(t *testing.T) {
	f := start(t)
	f.push("app:v1", "linux/amd64", "linux/arm64")
	_, err := new(Verifier).Verify(t.Context(), []changelog.Image{f.image("app:v1", "amd64", "arm", "s390x"), f.image("app:v2")}, nil)
	for _, want := range []string{"app:v1 lacks arm, s390x (it has [linux/amd64 linux/arm64])", "app:v2 does not exist", "--wait"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestVerifyWaitsForABuild(t *testing.T) {
	for wait, arrives := range map[time.Duration]bool{15 * time.Second: false, 25 * time.Second: true} {
		f := start(t)
		var waited time.Duration
		verifier := Verifier{Wait: wait, Pause: func(_ context.Context, _ string, d time.Duration) error {
			if waited += d; waited > 20*time.Second {
				f.push("app:v1", "linux/amd64")
			}
			return nil
		}}
		if _, err := verifier.Verify(t.Context(), []changelog.Image{f.image("app:v1")}, nil); (err == nil) != arrives || waited != wait {
			t.Errorf("with %s: waited %s and got %v", wait, waited, err)
		}
	}
}

func TestVerifyUsesDockerCredentials(t *testing.T) {
	f := start(t)
	f.push("app:v1", "linux/amd64")
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "test-password" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		f.Config.Handler.ServeHTTP(w, r)
	}))
	defer private.Close()
	host := private.Listener.Addr().String()
	images := []changelog.Image{{Ref: host + "/app:v1"}}

	if _, err := new(Verifier).Verify(t.Context(), images, nil); err == nil || !strings.Contains(err.Error(), "docker login "+host) {
		t.Errorf("without credentials: %v", err)
	}
	login := fmt.Sprintf(`{"auths": {%q: {"username": "builder", "password": "test-password"}}}`, host)
	if err := os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(login), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := new(Verifier).Verify(t.Context(), images, nil); err != nil {
		t.Errorf("with credentials: %v", err)
	}
}

func TestVerifyOutlastsAnOutage(t *testing.T) {
	outages := map[string]http.HandlerFunc{
		"server error": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"web page":     func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Back soon")) },
		"broken reply": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
	}
	for name, outage := range outages {
		f := start(t)
		digest := f.push("app:v1", "linux/amd64")
		f.push("app:v1-rc", "linux/amd64")
		var down atomic.Value
		down.Store("/manifests/v1")
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, down.Load().(string)) {
				outage(w, r)
			} else {
				f.Config.Handler.ServeHTTP(w, r)
			}
		}))
		defer front.Close()
		image := front.Listener.Addr().String() + "/app:v1"
		next := []string{"/manifests/v1-rc", "nothing"}
		verifier := Verifier{Wait: time.Hour, Pause: func(context.Context, string, time.Duration) error {
			down.Store(next[0])
			next = next[1:]
			return nil
		}}
		got, err := verifier.Verify(t.Context(), []changelog.Image{{Ref: image}}, []changelog.Image{{Ref: image + "-rc"}})
		if err != nil || got[0].Digest != digest || len(got[0].IdenticalTo) != 1 || len(next) != 0 {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestVerifyWaitsOnlyForWhatMayPass(t *testing.T) {
	f := start(t)
	f.Close()
	for image, want := range map[string]int{"app:v1": 2, "UPPER:v1": 0} {
		pauses := 0
		verifier := Verifier{Wait: 2 * pollInterval, Pause: func(context.Context, string, time.Duration) error {
			pauses++
			return nil
		}}
		if _, err := verifier.Verify(t.Context(), []changelog.Image{f.image(image)}, nil); err == nil || pauses != want {
			t.Errorf("%s: %d pauses, want %d; got %v", image, pauses, want, err)
		}
	}
}

func TestVerifyReadsNestedIndexesAndEntriesWithoutAPlatform(t *testing.T) {
	f := start(t)
	arm, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: "arm64"})
	if err != nil {
		t.Fatal(err)
	}
	amd := mutate.IndexAddendum{Add: empty.Image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "amd64"}}}
	index := mutate.AppendManifests(empty.Index,
		mutate.IndexAddendum{Add: mutate.AppendManifests(empty.Index, amd)}, mutate.IndexAddendum{Add: arm})
	image := f.image("app:v1", "amd64", "arm64")
	reference, err := name.ParseReference(image.Ref)
	if err == nil {
		err = remote.WriteIndex(reference, index)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := new(Verifier).Verify(t.Context(), []changelog.Image{image}, nil)
	if err != nil || !slices.Equal(got[0].Platforms, []string{"linux/amd64", "linux/arm64"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
