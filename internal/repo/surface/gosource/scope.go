package gosource

import (
	"fmt"
	"go/ast"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// scope turns a file's expressions into text.
type scope struct {
	pkg        string
	imports    map[string]string // by the name that the file uses
	typeParams []string
	locals     map[string]local // by name, or by a path such as "o.Port"
}

func newScope(file *ast.File, dir string, modules modules) scope {
	s, explicit := scope{pkg: localPrefix + dir, imports: map[string]string{}}, map[string]string{}
	for _, spec := range file.Imports {
		importPath := literal(spec.Path)
		if spec.Name != nil {
			explicit[spec.Name.Name] = modules.locate(importPath)
			continue
		}
		// "example.org/api/v2" may declare api or v2.
		s.imports[path.Base(importPath)] = modules.locate(importPath)
		s.imports[packageName(importPath)] = modules.locate(importPath)
	}
	maps.Copy(s.imports, explicit)
	return s
}

// generic returns the scope inside a declaration with type parameters, and their constraints.
func (s scope) generic(params *ast.FieldList) (scope, []text) {
	if params == nil {
		return s, nil
	}
	for _, field := range params.List {
		for _, name := range field.Names {
			s.typeParams = append(s.typeParams, name.Name)
		}
	}
	return s, s.fieldTypes(params)
}

const anyType = "any"

func (s scope) typ(expr ast.Expr) text {
	switch e := expr.(type) {
	case *ast.Ident:
		return s.ident(e.Name)
	case *ast.SelectorExpr:
		return s.selector(e)
	case *ast.BasicLit:
		return text(e.Value)
	case *ast.ParenExpr:
		return s.typ(e.X)
	case *ast.StarExpr:
		return "*" + s.typ(e.X)
	case *ast.UnaryExpr:
		return text(e.Op.String()) + s.typ(e.X)
	case *ast.BinaryExpr:
		return s.typ(e.X) + text(e.Op.String()) + s.typ(e.Y)
	case *ast.Ellipsis:
		return "..." + s.typ(e.Elt)
	case *ast.ArrayType:
		return "[" + s.typ(e.Len) + "]" + s.typ(e.Elt)
	case *ast.MapType:
		return "map[" + s.typ(e.Key) + "]" + s.typ(e.Value)
	case *ast.ChanType:
		keywords := map[ast.ChanDir]text{ast.SEND: "chan<- ", ast.RECV: "<-chan ", ast.SEND | ast.RECV: "chan "}
		return keywords[e.Dir] + s.typ(e.Value)
	case *ast.FuncType:
		return s.signature(e)
	case *ast.IndexExpr:
		return s.instance(e.X, e.Index)
	case *ast.IndexListExpr:
		return s.instance(e.X, e.Indices...)
	case *ast.StructType:
		return "struct{" + join(s.namedFields(e.Fields), "; ") + "}"
	case *ast.InterfaceType:
		if len(e.Methods.List) == 0 {
			return anyType
		}
		return "interface{" + join(slices.Sorted(slices.Values(s.namedFields(e.Methods))), "; ") + "}"
	default:
		return ""
	}
}

func (s scope) ident(name string) text {
	if i := slices.Index(s.typeParams, name); i >= 0 {
		return text(fmt.Sprintf("T%d", i+1))
	}
	switch name {
	case "uint8":
		return "byte"
	case "rune":
		return "int32"
	case anyType, "bool", "byte", "comparable", "complex64", "complex128", "error", "float32", "float64",
		"int", "int8", "int16", "int32", "int64", "string", "uint", "uint16", "uint32", "uint64", "uintptr":
		return text(name)
	default:
		return qualified{s.pkg, name}.text()
	}
}

func (s scope) selector(e *ast.SelectorExpr) text {
	pkg := "?"
	if x, ok := e.X.(*ast.Ident); ok {
		if pkg, ok = s.imports[x.Name]; !ok {
			pkg = x.Name
		}
	}
	return qualified{pkg, e.Sel.Name}.text()
}

func (s scope) instance(generic ast.Expr, arguments ...ast.Expr) text {
	var types []text
	for _, argument := range arguments {
		types = append(types, s.typ(argument))
	}
	return s.typ(generic) + "[" + join(types, ", ") + "]"
}

func (s scope) signature(e *ast.FuncType) text {
	signature := "func(" + join(s.fieldTypes(e.Params), ", ") + ")"
	switch results := s.fieldTypes(e.Results); len(results) {
	case 0:
		return signature
	case 1:
		return signature + " " + results[0]
	default:
		return signature + " (" + join(results, ", ") + ")"
	}
}

// fieldTypes gives "a, b int" as two types.
func (s scope) fieldTypes(fields *ast.FieldList) []text {
	if fields == nil {
		return nil
	}
	var types []text
	for _, field := range fields.List {
		types = append(types, slices.Repeat([]text{s.typ(field.Type)}, max(len(field.Names), 1))...)
	}
	return types
}

func (s scope) namedFields(fields *ast.FieldList) []text {
	var all []text
	for _, field := range fields.List {
		if field.Names == nil {
			all = append(all, s.typ(field.Type))
		}
		for _, name := range field.Names {
			all = append(all, text(name.Name)+" "+s.typ(field.Type))
		}
	}
	return all
}

// literal returns a string literal's value, or "" for a number.
func literal(e *ast.BasicLit) string {
	value, _ := strconv.Unquote(e.Value)
	return strings.ReplaceAll(value, mark, "")
}

func join(texts []text, separator text) text {
	var joined strings.Builder
	for i, t := range texts {
		if i > 0 {
			joined.WriteString(string(separator))
		}
		joined.WriteString(string(t))
	}
	return text(joined.String())
}
