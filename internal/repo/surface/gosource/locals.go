package gosource

import (
	"go/ast"
	"go/token"
	"strings"
)

// local is a parameter or variable of the function that is being read.
type local struct {
	// value is its constant, or the name that its fields are found under. It is empty if neither is known.
	value text
	// shared is set for a flag set that may serve several commands: a parameter, or cobra's persistent flags.
	shared bool
}

// fieldMark joins a field to the name of its type, of a variable, or of the function that returns it.
const fieldMark = "#"

// enter starts a function, or with nil a declaration outside any.
func (r *fileReader) enter(function *ast.FuncDecl) {
	r.locals = nil
	if function == nil {
		return
	}
	r.locals = map[string]local{}
	for _, fields := range []*ast.FieldList{function.Recv, function.Type.Params} {
		if fields == nil {
			continue
		}
		for _, field := range fields.List {
			parameter := local{shared: true}
			if name, ok := r.typ(field.Type).head(); ok {
				parameter.value = name.text()
			}
			for _, name := range field.Names {
				r.locals[name.Name] = parameter
			}
		}
	}
}

// readAssignment forgets the value of what is assigned anew, since that may depend on a condition.
func (r *fileReader) readAssignment(statement *ast.AssignStmt) {
	for i, target := range statement.Lhs {
		name, isName := target.(*ast.Ident)
		switch {
		case r.locals == nil:
		case isName && statement.Tok == token.DEFINE && len(statement.Lhs) == len(statement.Rhs):
			r.define(name.Name, statement.Rhs[i])
		default:
			r.locals[spell(target)] = local{shared: true}
		}
	}
}

func (r *fileReader) define(name string, value ast.Expr) {
	if r.locals != nil {
		r.locals[name] = local{r.value(value), r.isShared(value)}
	}
}

func (s scope) isShared(flagSet ast.Expr) bool {
	spelled := spell(flagSet)
	first, _, _ := strings.Cut(spelled, ".")
	return s.locals[first].shared || strings.Contains(spelled, "Persistent")
}

// spell returns the names in a chain such as cmd.Flags(), joined by dots.
func spell(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.CallExpr:
		return spell(e.Fun)
	case *ast.SelectorExpr:
		return spell(e.X) + "." + e.Sel.Name
	case *ast.Ident:
		return e.Name
	default:
		return ""
	}
}

// readDefaults records what a function such as NewOptions or defaultPort returns, if that is all it does.
func (r *fileReader) readDefaults(function *ast.FuncDecl) {
	name := strings.ToLower(function.Name.Name)
	if !strings.HasPrefix(name, "new") && !strings.Contains(name, "default") ||
		function.Recv != nil || function.Body == nil || len(function.Body.List) != 1 {
		return
	}
	result, ok := function.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(result.Results) != 1 {
		return
	}
	r.enter(function)
	defer r.enter(nil)
	for name := range r.locals {
		r.locals[name] = local{}
	}
	r.readValue(function.Name.Name, result.Results[0])
	if lit := structLiteral(result.Results[0]); lit != nil {
		if typeName, ok := lit.Type.(*ast.Ident); ok {
			r.readValue(typeName.Name, lit)
		}
	}
}

// readValue records a constant expression under a name, or those of a struct's fields.
func (r *fileReader) readValue(name string, expr ast.Expr) {
	const longest = 1 << 10
	if lit := structLiteral(expr); lit != nil {
		for _, element := range lit.Elts {
			if field, ok := element.(*ast.KeyValueExpr); ok {
				r.readValue(name+fieldMark+spell(field.Key), field.Value)
			}
		}
	} else if value := r.value(expr); value != "" && len(value) <= longest {
		setValue(r.values, name, value)
	}
}

func structLiteral(expr ast.Expr) *ast.CompositeLit {
	if address, ok := expr.(*ast.UnaryExpr); ok {
		expr = address.X
	}
	if lit, ok := expr.(*ast.CompositeLit); ok && spell(lit.Type) != "" {
		return lit
	}
	return nil
}

// setValue leaves a field unknown if two constructors disagree on it.
func setValue(values map[string]text, name string, value text) {
	if earlier, known := values[name]; known && earlier != value && strings.Contains(name, fieldMark) {
		value = ""
	}
	values[name] = value
}
