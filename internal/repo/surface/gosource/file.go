package gosource

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// file is what comparisons need of one Go file, without its syntax tree.
type file struct {
	unparsed bool
	main     bool
	decls    []*decl
	methods  []member
	// values are those of constants, variables and their fields.
	values map[string]text
	flagUse
}

type position struct {
	file string
	line int
}

// kind is what a name declares, as messages say it.
type kind string

const (
	constKind     kind = "a constant"
	varKind       kind = "a variable"
	funcKind      kind = "a function"
	structKind    kind = "a struct"
	interfaceKind kind = "an interface"
	aliasKind     kind = "an alias"
	// definedKind is any other type, such as "type Level int".
	definedKind kind = "a type"
)

// decl is a declaration at the top of a file, other than a method.
type decl struct {
	position
	name string
	kind kind
	// typ is empty for a struct, an interface, and a value whose type is not written.
	typ        text
	typeParams []text
	members    []member
	embedded   []text
}

func (d *decl) isType() bool {
	return d.kind != constKind && d.kind != varKind && d.kind != funcKind
}

// member is a field or a method.
type member struct {
	position
	name string
	// typ is empty where it depends on type arguments.
	typ text
	// receiver is set for a method that is declared outside its type.
	receiver      string
	pointerMethod bool
	// via is the public embedded type that the member is promoted from.
	via qualified
}

// notShipped matches the build tags of generators, examples and test programs.
var notShipped = lazyre.New(`(?m)^//\s*(go:build|\+build) ` +
	`(ignore|tools|generate|codegen|example|integration|e2e)\s*($|,|&&)`)

func parseFile(name string, data []byte, modules modules) file {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, name, data, parser.SkipObjectResolution)
	if err != nil {
		return file{unparsed: true}
	}
	if notShipped().Match(data[:positions.Position(tree.Package).Offset]) {
		return file{}
	}
	r := fileReader{name: name, positions: positions, scope: newScope(tree, path.Dir(name), modules)}
	r.values = map[string]text{}
	for _, declaration := range tree.Decls {
		r.readDeclaration(declaration)
	}
	if mentionsFlags(data) {
		r.readFlags(tree)
	}
	if r.main = tree.Name.Name == "main"; r.main {
		r.decls, r.methods = nil, nil
	}
	return r.file
}

type fileReader struct {
	file
	scope
	name      string
	positions *token.FileSet
	// lastKingpin is the Flag call of the chain that was read last.
	lastKingpin *ast.CallExpr
}

func (r *fileReader) at(node ast.Node) position {
	return position{r.name, r.positions.PositionFor(node.Pos(), false).Line}
}

func (r *fileReader) readDeclaration(declaration ast.Decl) {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		r.readFunc(d)
		r.readDefaults(d)
	case *ast.GenDecl:
		var repeated ast.Expr // the type that constants under an iota take from the line above
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				r.readType(spec)
			case *ast.ValueSpec:
				if spec.Type != nil || spec.Values != nil {
					repeated = spec.Type
				}
				kinds := map[token.Token]kind{token.CONST: constKind, token.VAR: varKind}
				r.readValues(spec, kinds[d.Tok], r.typ(repeated))
			}
		}
	}
}

func (r *fileReader) readFunc(d *ast.FuncDecl) {
	if !d.Name.IsExported() {
		return
	}
	if d.Recv == nil || len(d.Recv.List) == 0 {
		inside, constraints := r.generic(d.Type.TypeParams)
		r.decls = append(r.decls, &decl{
			position: r.at(d), name: d.Name.Name, kind: funcKind, typ: inside.typ(d.Type), typeParams: constraints,
		})
		return
	}
	var names []string // the receiver's type, then its type parameters
	ast.Inspect(d.Recv.List[0].Type, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok {
			names = append(names, ident.Name)
		}
		return true
	})
	if names == nil {
		return
	}
	inside := r.scope
	inside.typeParams = names[1:]
	_, pointer := ast.Unparen(d.Recv.List[0].Type).(*ast.StarExpr)
	r.methods = append(r.methods, member{
		position: r.at(d), name: d.Name.Name, typ: inside.typ(d.Type), receiver: names[0], pointerMethod: pointer,
	})
}

func (r *fileReader) readValues(spec *ast.ValueSpec, kind kind, typ text) {
	for i, name := range spec.Names {
		if len(spec.Values) == len(spec.Names) {
			r.readValue(name.Name, spec.Values[i])
		}
		if name.IsExported() {
			r.decls = append(r.decls, &decl{position: r.at(name), name: name.Name, kind: kind, typ: typ})
		}
	}
}

func (r *fileReader) readType(spec *ast.TypeSpec) {
	inside, constraints := r.generic(spec.TypeParams)
	d := &decl{position: r.at(spec), name: spec.Name.Name, typeParams: constraints}
	r.decls = append(r.decls, d)
	if spec.Assign.IsValid() {
		d.kind, d.typ = aliasKind, inside.typ(spec.Type)
		return
	}
	switch t := ast.Unparen(spec.Type).(type) {
	case *ast.StructType:
		d.kind = structKind
		r.readMembers(d, inside, t.Fields)
	case *ast.InterfaceType:
		d.kind = interfaceKind
		r.readMembers(d, inside, t.Methods)
	default:
		if d.kind, d.typ = definedKind, inside.typ(t); d.typ == anyType {
			d.kind, d.typ = interfaceKind, ""
		}
	}
}

func (r *fileReader) readMembers(d *decl, inside scope, fields *ast.FieldList) {
	for _, field := range fields.List {
		typ := inside.typ(field.Type)
		for _, name := range field.Names {
			if name.IsExported() || d.kind == interfaceKind { // an unexported method seals an interface
				d.members = append(d.members, member{position: r.at(name), name: name.Name, typ: typ})
			}
		}
		if field.Names != nil {
			continue
		}
		d.embedded = append(d.embedded, typ)
		if name, ok := typ.head(); ok && d.kind == structKind {
			d.members = append(d.members, member{position: r.at(field), name: name.name, typ: typ})
		}
	}
}
