package surface

import (
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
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
func parseCRDs(file string, data []byte) (crds, error) {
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
	return crdsIn(file, text)
}

// withoutDescriptions drops the descriptions from a schema in block style. They are most of it, and the decoder is slow.
func withoutDescriptions(text string) string {
	var kept strings.Builder
	kept.Grow(len(text) / 4)
	// These are the indentations of the description that is being dropped, and of the value that is being kept whole.
	dropped, whole := -1, -1
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		indent := len(line) - len(rest)
		if dropped >= 0 && (indent > dropped || rest == "\n") {
			continue
		}
		value, described := strings.CutPrefix(rest, "description: ")
		switch dropped = -1; {
		case whole >= 0 && (indent > whole || rest == "\n" || strings.HasPrefix(rest, "- ")):
		case strings.HasPrefix(rest, "default:") || strings.HasPrefix(rest, "enum:"):
			whole = indent
		case described && value != "" && !strings.ContainsAny(value[:1], "{&#\n "): // else it is a field of that name
			dropped, whole, line = indent, -1, line[:indent]+"description:\n"
		default:
			whole = -1
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func decodeCRDs(file string, data []byte) (crds, error) {
	text, err := textfile.Text(data)
	if err != nil {
		return nil, err
	}
	return crdsIn(file, text)
}

func crdsIn(file, text string) (crds, error) {
	if strings.Contains("/"+file, "/templates/") {
		text = templateAction().ReplaceAllString(templateLine().ReplaceAllString(text, ""), "x")
	}
	found, decoder := crds{}, yaml.NewDecoder(strings.NewReader(withoutDescriptions(text)))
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
				err = found.add(o)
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

func (c crds) add(o object) error {
	var spec crdSpec
	switch err := o.Spec.Decode(&spec); {
	case err != nil:
		return err
	case spec.Names.Kind != "":
		c[crdName{spec.Group, spec.Names.Kind}] = spec.field()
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

func (s crdSpec) field() *field {
	if s.Versions == nil && s.Version != "" {
		s.Versions = []crdVersion{{Name: s.Version, Served: true, Storage: true}}
	}
	crd := &field{children: map[string]*field{}}
	for _, version := range s.Versions {
		f := cmp.Or(version.Schema.Root, s.Validation.Root).field(false)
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

// schema is the part of an OpenAPI schema that says what users may write.
type schema struct {
	Type                 string
	Enum                 []any
	Default              any
	Required             []string
	Properties           map[string]*schema
	Items                *schema
	AdditionalProperties *schema `yaml:"additionalProperties"`
	// AllOf is where controller-gen puts the enum if both a field and its type declare one.
	AllOf []schema `yaml:"allOf"`
}

// UnmarshalYAML also takes true and false, as additionalProperties may be. This older form
// of the method keeps the decoder's guard against aliases that contain themselves.
func (s *schema) UnmarshalYAML(decode func(any) error) error {
	type plain schema
	if err := decode((*plain)(s)); err != nil && decode(new(bool)) != nil {
		return err
	}
	return nil
}

// enum returns, sorted, the values that every part of the schema allows, or nil if none limits them.
func (s *schema) enum() (values []string) {
	for _, value := range s.Enum {
		values = append(values, oneLine(value))
	}
	for _, part := range s.AllOf {
		if allowed := part.enum(); values == nil {
			values = allowed
		} else if allowed != nil {
			values = slices.DeleteFunc(values, func(value string) bool { return !slices.Contains(allowed, value) })
		}
	}
	slices.Sort(values)
	return values
}

// field gives a list or a map the fields and the enum of its elements.
func (s *schema) field(isRequired bool) *field {
	s = cmp.Or(s, &schema{})
	f := &field{children: map[string]*field{}, properties: map[string]string{
		typeProperty: cmp.Or(s.Type, anything), requiredProperty: optional,
		enumProperty: anything, defaultProperty: noDefault,
	}}
	if element := cmp.Or(s.Items, s.AdditionalProperties); element != nil {
		inner := element.field(false)
		f.children, f.properties[enumProperty] = inner.children, inner.properties[enumProperty]
		f.properties[typeProperty] += " of " + inner.properties[typeProperty]
	}
	if isRequired {
		f.properties[requiredProperty] = required
	}
	if s.Default != nil {
		f.properties[defaultProperty] = oneLine(s.Default)
	}
	if values := s.enum(); values != nil {
		f.properties[enumProperty] = strings.Join(values, enumJoiner)
	}
	for name, child := range s.Properties {
		f.children[name] = child.field(slices.Contains(s.Required, name))
	}
	return f
}
