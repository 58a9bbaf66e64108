package surface

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/mod/module"

	"github.com/relnotes/relnotes/internal/text/link"
	"github.com/relnotes/relnotes/internal/text/manifest"
)

// comparisonURL returns the page that compares two versions of a Go module or of a git dependency, or "" if its
// host is not known. A registry's package names neither its repository nor how it spells its tags.
func comparisonURL(format manifest.Format, from, to manifest.Dependency) string {
	older, newer := from.Version.Text, to.Version.Text
	location, isGit := strings.CutPrefix(strings.TrimSuffix(to.Source, ".git"), "https://")
	switch modulePath := cmp.Or(to.Source, to.Name); {
	case format == manifest.GoMod && module.CheckPath(modulePath) == nil:
		// The path of a major version has no folder of its own in a tag.
		modulePath, _, _ = module.SplitPathVersion(modulePath)
		location = repositoryOfModule(modulePath)
	case format == manifest.Chart || !isGit || older == "" || newer == "" || module.CheckImportPath(location) != nil:
		return ""
	}
	parts := strings.Split(location, "/")
	if len(parts) < 3 {
		return ""
	}
	links, folder := link.Links{URL: "https://" + path.Join(parts[:3]...)}, path.Join(parts[3:]...)
	switch {
	case parts[0] == "gitlab.com" && folder == "": // in a longer path, a subgroup looks like a folder
		links.Kind = link.GitLab
	case parts[0] != "github.com" && parts[0] != "codeberg.org":
		return ""
	}
	return links.Compare(gitRef(folder, older), gitRef(folder, newer))
}

// repositoryOfModule resolves the well-known custom import paths.
func repositoryOfModule(modulePath string) string {
	if name, ok := strings.CutPrefix(modulePath, "gopkg.in/"); ok && !strings.Contains(name, "/") {
		return "github.com/go-" + name + "/" + name
	}
	for prefix, onGitHub := range map[string]string{
		"cloud.google.com/go/":        "googleapis/google-cloud-go/",
		"go.etcd.io/":                 "etcd-io/",
		"go.opentelemetry.io/otel/":   "open-telemetry/opentelemetry-go/",
		"go.uber.org/":                "uber-go/",
		"golang.org/x/":               "golang/",
		"google.golang.org/api/":      "googleapis/google-api-go-client/",
		"google.golang.org/grpc/":     "grpc/grpc-go/",
		"google.golang.org/protobuf/": "protocolbuffers/protobuf-go/",
		"gopkg.in/":                   "",
		"helm.sh/":                    "helm/",
		"k8s.io/":                     "kubernetes/",
		"sigs.k8s.io/":                "kubernetes-sigs/",
	} {
		if rest, ok := strings.CutPrefix(modulePath+"/", prefix); ok {
			return path.Join("github.com", onGitHub, rest)
		}
	}
	return modulePath
}

// gitRef returns the commit of a pseudo-version, else the tag that the go command looks for.
func gitRef(folder, version string) string {
	if commit, err := module.PseudoVersionRev(version); err == nil {
		return commit
	}
	return path.Join(folder, strings.TrimSuffix(version, "+incompatible"))
}
