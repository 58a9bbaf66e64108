package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/changelog"
)

// The groups of repositories. Means are taken over the ordinary ones, which are all but monorepo and huge.
const (
	tuned = "tuned"
	// untuned show whether a gain is general, so no work is aimed at them.
	untuned  = "untuned"
	monorepo = "monorepo"
	huge     = "huge"
)

type repository struct {
	slug, tag, group string

	dir string
	// previous is the tag before, and change a pull request or a commit of the release.
	previous, change string
	commits          int
}

var listed = []repository{
	{slug: "tokio-rs/bytes", tag: "v1.11.0", group: tuned},         // small; squashes
	{slug: "kedacore/keda", tag: "v2.19.0", group: tuned},          // squashes; release branches; vendored code
	{slug: "pallets/click", tag: "8.3.0", group: tuned},            // merges; a stable branch
	{slug: "rack/rack", tag: "v3.2.4", group: tuned},               // plain commits; release branches
	{slug: "composer/composer", tag: "2.9.3", group: tuned},        // merges; release branches
	{slug: "tj/commander.js", tag: "v14.0.0", group: tuned},        // squashes into develop
	{slug: "gin-gonic/gin", tag: "v1.11.0", group: tuned},          // squashes
	{slug: "python-poetry/poetry", tag: "2.3.3", group: tuned},     // squashes; backports
	{slug: "sinatra/sinatra", tag: "v4.1.0", group: tuned},         // merges and squashes
	{slug: "jhy/jsoup", tag: "jsoup-1.23.1", group: tuned},         // many commits edit an indented changelog
	{slug: "google/gson", tag: "gson-parent-2.14.0", group: tuned}, // a history that was imported twice
	{slug: "google/guice", tag: "7.0.0", group: tuned},             // few tags and deep folders
	{slug: "pallets/jinja", tag: "3.1.6", group: untuned},
	{slug: "encode/starlette", tag: "0.47.3", group: untuned},
	{slug: "sindresorhus/ky", tag: "v2.0.2", group: untuned},
	{slug: "eslint/espree", tag: "espree-v10.2.0", group: untuned},
	{slug: "go-chi/chi", tag: "v5.3.2", group: untuned},
	{slug: "prometheus/blackbox_exporter", tag: "v0.28.0", group: untuned},
	{slug: "dtolnay/anyhow", tag: "1.0.104", group: untuned},
	{slug: "sharkdp/fd", tag: "v10.4.2", group: untuned},
	{slug: "jekyll/jekyll", tag: "v4.4.1", group: untuned},
	{slug: "vlucas/phpdotenv", tag: "v5.6.4", group: untuned},
	{slug: "FasterXML/jackson-core", tag: "jackson-core-2.19.1", group: untuned},
	{slug: "apple/swift-argument-parser", tag: "1.8.2", group: untuned},
	{slug: "etcd-io/etcd", tag: "v3.6.5", group: monorepo},
	{slug: "open-telemetry/opentelemetry-java", tag: "v1.55.0", group: monorepo},
	{slug: "kubernetes/autoscaler", tag: "cluster-autoscaler-1.27.1", group: huge},
	{slug: "kubernetes/kops", tag: "v1.35.0", group: huge},
}

func (r repository) name() string   { return path.Base(r.slug) }
func (r repository) ordinary() bool { return r.group != monorepo && r.group != huge }

// open clones those of the named repositories that are not there yet. It changes no clone.
func (b *bench) open(names []string) (repos []repository, err error) {
	for _, name := range names {
		before := len(repos)
		if slug, tag, ok := strings.Cut(name, "@"); ok {
			repos = append(repos, repository{slug: slug, tag: tag, group: untuned})
		}
		for _, r := range listed {
			if name == r.group || name == r.name() {
				repos = append(repos, r)
			}
		}
		if len(repos) == before {
			return nil, fmt.Errorf("%q is no listed repository or group; give another as OWNER/NAME@TAG", name)
		}
	}
	for i := range repos {
		r := &repos[i]
		r.dir = filepath.Join(b.clones, r.name())
		if _, err = os.Stat(r.dir); errors.Is(err, fs.ErrNotExist) {
			log.Printf("cloning %s", r.slug)
			_, err = output("", "git", "clone", "--quiet", "https://github.com/"+r.slug, r.dir)
		}
		if err == nil {
			err = b.describe(r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.slug, err)
		}
	}
	return repos, nil
}

// describe finds out what git-cliff must be told.
func (b *bench) describe(r *repository) error {
	count, err := output(r.dir, "git", "rev-list", "--all", "--count")
	if err != nil {
		return err
	}
	r.commits, _ = strconv.Atoi(count)
	text, err := output(r.dir, b.binaries[len(b.binaries)-1], "generate", r.tag, "--offline", "--format", "json")
	if err != nil {
		return err
	}
	var document struct{ Releases []changelog.Release }
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	release := document.Releases[0]
	if r.previous, r.change = release.PreviousTag, r.tag; r.previous == "" {
		return fmt.Errorf("%s is the first release; name a later one", r.tag)
	}
	if at := slices.IndexFunc(release.Entries, func(e changelog.Entry) bool { return len(e.PRs) > 0 }); at >= 0 {
		r.change = strconv.Itoa(release.Entries[at].PRs[0])
	}
	r.tag = cmp.Or(release.Tag, r.tag)
	return nil
}
