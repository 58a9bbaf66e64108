package images

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/internal/repo/workspace"
	"github.com/relnotes/relnotes/internal/testing/testrepo"
	"github.com/relnotes/relnotes/internal/text/version"
)

// detect tags each release after writing the files, with its version for NOW and the one before for LAST.
func detect(t *testing.T, tags string, files map[string]string, published string) string {
	t.Helper()
	repo := testrepo.New(t, t.TempDir())
	repo.Git("config", "remote.origin.url", "https://github.com/acme/kiln.git")
	tag, last := "", "0.0.1"
	for _, tag = range strings.Fields(cmp.Or(tags, "v1.0.0 v1.1.0 v1.2.0")) {
		_, v, _ := version.SplitTag(tag)
		for name, text := range files {
			repo.Write(name, strings.NewReplacer("NOW", v.Text, "LAST", last).Replace(text))
		}
		repo.Commit("Work")
		repo.Tag(tag)
		last = v.Text
	}
	w := must(workspace.Open(t.Context(), workspace.Options{Dir: workspace.Dir{Path: repo.Dir}, Offline: true}))
	defer w.Close()
	r := must(w.NewHistory().Range(t.Context(), must(w.Components.Target(tag)), "", ""))
	result := must(Detect(t.Context(), w, Query{r, must(w.Components.InRange(r)), func(string) string { return published }}))
	var names []string
	for _, image := range result.Images {
		names = append(names, strings.Replace(image.Name, "{version}", "N", 1))
	}
	if result.Unspelled != "" {
		names = append(names, result.Unspelled+"?")
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	goreleaserSample = `
env: [HUB=r.example/acme]
dockers:
  - image_templates: ["{{ .Env.HUB }}/{{ .ProjectName }}:{{ .Version }}-amd64", "r.example/acme/kiln:v{{ .Major }}"]
  - {image_templates: ["r.example/acme/secret:{{ .Tag }}"], skip_push: true}
  - image_templates: ["{{ .Env.UNSET }}/kiln:{{ .Tag }}", "{{ if not .Prerelease }}acme/kiln:{{ .Tag }}{{ end }}"]
docker_manifests:
  - {name_template: "r.example/acme/kiln:{{ .Version }}", image_templates: ["r.example/acme/kiln:{{ .Version }}-amd64"]}
dockers_v2: [{images: [r.example/acme/lid]}]
kos:
  - {repositories: [r.example/ko], main: ./cmd/fan, base_import_paths: true, tags: ["{{ .Tag }}", latest]}
  - {repository: r.example/hashed, tags: ["{{ .Tag }}"]}
`
	workflowSample = `
on: {push: {tags: ["v[0-9]+.*"]}}
env: {NAME: "ghcr.io/${{ github.repository }}"}
jobs:
  push:
    steps:
      - uses: docker/metadata-action@v5
        with: {images: "name=${{ env.NAME }},enable=true\nlocalhost:5000/acme/kiln\nacme/off,enable=false\n${{ secrets.HUB }}/kiln", tags: "type=sha\ntype=semver,pattern={{version}}"}
`
	pushSample = `
on: {release: {types: [published]}}
jobs:
  push:
    steps:
      - {uses: docker/build-push-action@v6, with: {tags: "acme/trial:${{ github.ref_name }}"}}
      - uses: docker/build-push-action@v6
        with:
          push: true
          tags: |
            acme/kiln:latest, Acme/kiln:${{ github.ref_name }}, acme/part:${{ github.ref_name }}-arm64
            ghcr.io/${{ github.repository }}:${{ github.event.release.tag_name }}
            ${{ secrets.HUB }}/kiln:${{ github.ref_name }}
`
	valuesSample = "image:\n  registry: r.example\n  repository: pots/kiln\n  tag: ''\nproxy:\n  image: r.example/x/proxy:1.2.0\n"
)

func TestDetect(t *testing.T) {
	type files = map[string]string
	deploy := func(refs ...string) files {
		return files{"deploy/app.yaml": "containers:\n  - image: " + strings.Join(refs, "\n  - image: ") + "\n"}
	}
	with := func(f files, name, text string) files {
		f[name] = text
		return f
	}
	for name, c := range map[string]struct {
		tags            string
		files           files
		published, want string
	}{
		"follows":             {files: deploy("r.example/x/fan:vNOW", "r.example/x/proxy:v1.2.0"), want: "r.example/x/fan:vN"},
		"follows a step late": {tags: "v1.0.0 v1.1.0 v1.2.0 v1.3.0", files: deploy("r.example/x/fan:LAST"), want: "r.example/x/fan:N"},
		"upstream in step":    {files: deploy("registry.k8s.io/kube-proxy:vNOW", "postgres:NOW")},
		"a chance version":    {tags: "v1.0.0", files: deploy("r.example/x/proxy:v1.0.0", "r.example/x/kiln-fan:v1.0.0"), want: "r.example/x/kiln-fan:vN"},
		"a helper of its own": {files: deploy("r.example/acme/kiln-tools:1.2.0")},
		"as Windows saves it": {files: files{"deploy/app.yaml": "\ufeffimage: \"r.example/x/fan:vNOW\"\r\n"}, want: "r.example/x/fan:vN"},
		"a kustomization": {files: files{"ops/kustomization.yaml": "images: [{name: a, newName: r.example/x/fan, newTag: vNOW}]"},
			want: "r.example/x/fan:vN"},
		"tests and staging": {files: with(deploy("r.example/staging/kiln:vNOW"), "test/deploy/app.yaml", "image: r.example/x/kiln:vNOW")},
		"the chart's": {files: files{"charts/a/values.yaml": valuesSample, "charts/a/Chart.yaml": "name: a\nappVersion: 1.0.0",
			"charts/a/templates/_helpers.tpl": `{{ .Values.image.tag | default (printf "v%s" .Chart.AppVersion) }}`},
			want: "r.example/pots/kiln:vN"},
		"one registry for all": {files: files{"helm/values.yaml": "global: {image: {registry: r.example}}\nfan: {image: {image: x/fan, tag: vNOW}}"},
			want: "r.example/x/fan:vN"},
		"a chart has none": {files: files{"values.yaml": valuesSample, "Chart.yaml": "name: kiln\nappVersion: NOW"}},
		"most manifests": {files: with(deploy("r.example/fork/kiln:1.0.0"), "examples/k8s/a.yaml", "image: r.example/a/kiln:v1.0.0\nimage: r.example/a/kiln:v1.1.0"),
			want: "r.example/a/kiln:vN"},
		"what a library is named after": {files: with(deploy("r.example/other/kiln:7.4.0"), "examples/compose.yaml", "image: kiln:1.0")},
		"another's latest":              {files: deploy("r.example/other/kiln:latest")},
		"the owner's latest":            {files: deploy("r.example/acme/kiln:latest"), want: "r.example/acme/kiln:vN"},
		"the build drops the v": {files: with(deploy("acme/kiln"), ".github/workflows/a.yml", "on: release\nenv: {a: 'docker ${GITHUB_REF_NAME#v}'}"),
			want: "acme/kiln:N"},
		"the build may drop it": {files: with(deploy("acme/kiln"), ".github/workflows/a.yml", "on: release\nname: docker"), want: "acme/kiln?"},
		"goreleaser": {files: files{".goreleaser.yml": goreleaserSample},
			want: "acme/kiln:vN r.example/acme/kiln:N r.example/acme/lid:vN r.example/ko/fan:vN"},
		"a workflow":                {files: files{"Dockerfile": "", ".github/workflows/a.yml": workflowSample}, want: "ghcr.io/acme/kiln:N"},
		"a workflow for other tags": {tags: "1.0.0", files: files{"Dockerfile": "", ".github/workflows/a.yml": workflowSample}},
		"a workflow's own tags": {files: files{"Dockerfile": "", ".github/workflows/a.yml": pushSample},
			want: "acme/kiln:vN ghcr.io/acme/kiln:vN"},
		"deployed alike": {files: deploy("r.example/acme/kiln:main", "r.example/acme/kiln-fan:main", "r.example/acme/kiln-tools:3", "r.example/x/kiln-lid:main"),
			want: "r.example/acme/kiln-fan:vN r.example/acme/kiln:vN"},
		"what the chart is for": {files: files{"Dockerfile": "", "charts/a/values.yaml": "image: {repository: r.example/kiln/fan, tag: v1.0.0}"},
			want: "r.example/kiln/fan:vN"},
		"a chart that is stamped": {files: files{"charts/a/values.yaml": "imageRegistry: r.example\nimageNamespace: x\nimage: {name: kiln-fan}\n" +
			"lid: {image: {name: kiln-lid}}\nold: {image: {name: kiln-old, tag: '3'}}\nproxy: {image: {name: proxy}}"},
			want: "r.example/x/kiln-fan:vN r.example/x/kiln-lid:vN"},
		"another's chart":        {files: files{"Dockerfile": "", "charts/a/values.yaml": "image: {repository: r.example/x/proxy, tag: v1.0.0}"}},
		"the release's bundle":   {files: files{"releases/k-1.2.0.yaml": "image: r.example/x/kiln:1.2.0"}, want: "r.example/x/kiln:N"},
		"the README's command":   {files: files{"README.md": "docker run -v a/b:/c \\\r\n  r.example/acme/kiln:latest -x"}, want: "r.example/acme/kiln:vN"},
		"the README's own build": {files: files{"README.md": "docker build -t acme/kiln .\ndocker run acme/kiln"}},
		"promu keeps the v": {files: files{".promu.yml": "", "README.md": "docker pull acme/kiln", ".github/workflows/a.yml": "on: release\nname: docker"},
			want: "acme/kiln:vN"},
		"the changelog": {files: files{"CHANGELOG.md": "## LAST\n\n- Use `r.example/x/proxy:LAST`.\n\nImage: `r.example/x/fan:vLAST`\n"},
			want: "r.example/x/fan:vN"},
		"the release page": {files: files{"Dockerfile": ""}, published: "Run `docker pull x/fan:1.1.0`, or `docker pull x/lid:11.1.0`.", want: "x/fan:N"},
		"a sibling's":      {tags: "fan-v1.0.0 lid-v1.0.0 lid-v1.1.0", files: with(with(deploy("r.example/x/fan:vNOW"), "fan/f", ""), "lid/f", "")},
		"turned off":       {files: with(deploy("r.example/x/kiln:vNOW"), ".relnotes.yaml", "images: []")},
		"configured":       {files: with(deploy("r.example/x/kiln:vNOW"), ".relnotes.yaml", "images: [{name: 'a/b:{tag}'}]")},
	} {
		t.Run(name, func(t *testing.T) {
			if got := detect(t, c.tags, c.files, c.published); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func FuzzFiles(f *testing.F) {
	for _, seed := range []string{goreleaserSample, workflowSample, pushSample, "docker run a/b:1", valuesSample, "- image: &a 'x/y:1@sha256:0'"} {
		f.Add(seed)
	}
	release := build{"v1.2.0", "acme/kiln", version.Parse("1.2.0")}
	f.Fuzz(func(t *testing.T, text string) {
		d := &detector{}
		refs, _ := release.workflowRefs(text)
		for _, ref := range append(refs, release.goreleaserRefs(text)...) {
			d.addRef(ref, release.version, "")
		}
		for _, name := range []string{"values.yaml", "kustomization.yaml", "app.yaml", "README.md"} {
			for _, m := range parseMentions(name, text) {
				d.add(m.template(), "")
			}
		}
		for _, image := range d.Images {
			if strings.ContainsAny(image.Name, " `\n<[") {
				t.Errorf("%q is no image", image.Name)
			}
		}
	})
}
