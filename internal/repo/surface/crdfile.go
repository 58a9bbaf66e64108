package surface

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/classify"
	"github.com/relnotes/relnotes/internal/text/textfile"
)

const crdKind = "CustomResourceDefinition"

var (
	definesCRD = lazyre.New(`(?m)^kind:\s*["']?(?:` + crdKind + `(?:List)?|List)\b`)
	// A chart wraps a CRD in conditions, and fills in its labels.
	templateLine   = lazyre.New(`(?m)^[ \t]*(\{\{[^}]*\}\}[ \t]*)+$`)
	templateAction = lazyre.New(`\{\{[^}]*\}\}`)
)

// mayHoldCRDs is true of YAML, and of JSON other than npm's own files.
func mayHoldCRDs(file string) bool {
	return isYAML(file) ||
		path.Ext(file) == ".json" && !isManifest(file) && classify.ClassOf(file) != classify.DependencyFile
}

// parseCRDs spares the decoder the files that define none, which are most.
func (p *schemaParts) parseCRDs(file string, data []byte) (crds, error) {
	text, err := textfile.Text(data)
	if err != nil || !strings.Contains(text, crdKind) {
		return nil, err
	}
	kinds := text
	if !isYAML(file) {
		kinds = "kind: " + gjson.Get(text, "kind").Str
	}
	if !definesCRD().MatchString(kinds) {
		return nil, nil
	}
	return p.crdsIn(file, text)
}

func (p *schemaParts) decodeCRDs(file string, data []byte) (crds, error) {
	text, err := textfile.Text(data)
	if err != nil {
		return nil, err
	}
	return p.crdsIn(file, text)
}

func (p *schemaParts) crdsIn(file, text string) (crds, error) {
	if strings.Contains("/"+file, "/templates/") {
		text = templateAction().ReplaceAllString(templateLine().ReplaceAllString(text, ""), "x")
	}
	found, decoder := crds{}, yaml.NewDecoder(strings.NewReader(p.shorten(text)))
	for {
		var document object
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		objects := []object{document}
		if err == nil && (document.Kind == "List" || document.Kind == crdKind+"List") {
			err = document.Items.Decode(&objects)
		}
		for _, o := range objects {
			// The items of a CustomResourceDefinitionList need not repeat their kind.
			if err == nil && cmp.Or(o.Kind, strings.TrimSuffix(document.Kind, "List")) == crdKind {
				err = found.add(o, p)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// object is any Kubernetes object, or a list of them.
type object struct {
	Kind        string
	Spec, Items yaml.Node
}

func (c crds) add(o object, parts *schemaParts) (err error) {
	var spec crdSpec
	switch err = o.Spec.Decode(&spec); {
	case err != nil:
		return err
	case spec.Names.Kind != "":
		reader := schemaReader{parts: parts}
		c[crdName{spec.Group, spec.Names.Kind}] = spec.field(&reader)
		return reader.err
	case spec.Group != "": // a patch for kustomize has neither
		return errors.New("a CRD has no spec.names.kind")
	}
	return nil
}

type crdSpec struct {
	Group    string
	Names    struct{ Kind string }
	Versions []crdVersion
	// Version and Validation are of apiextensions.k8s.io/v1beta1, where all versions could share a schema.
	Version    string
	Validation crdValidation
}

type crdVersion struct {
	Name                        string
	Served, Storage, Deprecated bool
	Schema                      crdValidation
}

type crdValidation struct {
	Root *schema `yaml:"openAPIV3Schema"`
}

func (s crdSpec) field(reader *schemaReader) *field {
	if s.Versions == nil && s.Version != "" {
		s.Versions = []crdVersion{{Name: s.Version, Served: true, Storage: true}}
	}
	crd := &field{children: map[string]*field{}}
	for _, version := range s.Versions {
		f := &field{children: maps.Clone(reader.field(cmp.Or(version.Schema.Root, s.Validation.Root), false).children)}
		for _, standard := range []string{"apiVersion", "kind", "metadata"} {
			delete(f.children, standard)
		}
		f.properties = map[string]string{
			servedProperty:     strconv.FormatBool(version.Served),
			storageProperty:    strconv.FormatBool(version.Storage),
			deprecatedProperty: strconv.FormatBool(version.Deprecated),
		}
		crd.children[version.Name] = f
	}
	return crd
}
