package gosource

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"
)

// value returns an expression of literals and names, or "" for one that is surely not constant.
func (s scope) value(expr ast.Expr) text {
	switch e := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return text(e.Value)
	case *ast.Ident:
		if e.Name == "true" || e.Name == "false" || e.Name == "nil" {
			return text(e.Name)
		}
		if variable, isLocal := s.locals[e.Name]; isLocal {
			return variable.value
		}
		return qualified{s.pkg, e.Name}.text()
	case *ast.SelectorExpr:
		return s.selected(e)
	case *ast.UnaryExpr:
		return s.joinValues("("+text(e.Op.String()), "", ")", e.X)
	case *ast.BinaryExpr:
		return s.joinValues("(", " "+text(e.Op.String())+" ", ")", e.X, e.Y)
	case *ast.CompositeLit:
		if _, isList := e.Type.(*ast.ArrayType); isList {
			return s.joinValues("list{", ",", "}", e.Elts...)
		}
	case *ast.CallExpr:
		conversions := []text{"string", "int", "int32", "int64", "uint", "uint32", "uint64", "float32", "float64",
			qualified{"time", "Duration"}.text(), qualified{"strconv", "Itoa"}.text()}
		if len(e.Args) == 0 {
			return s.value(e.Fun) // it stands for what it returns
		}
		if len(e.Args) == 1 && slices.Contains(conversions, s.typ(e.Fun)) {
			return s.value(e.Args[0])
		}
	}
	return ""
}

// selected returns a name of another package, or a field.
func (s scope) selected(e *ast.SelectorExpr) text {
	if x, ok := e.X.(*ast.Ident); ok && s.imports[x.Name] != "" {
		if _, hidden := s.locals[x.Name]; !hidden {
			return s.selector(e)
		}
	}
	owner := s.value(e.X)
	if _, assigned := s.locals[spell(e)]; assigned || !strings.HasPrefix(string(owner), mark) {
		return ""
	}
	return text(strings.TrimSuffix(string(owner), mark) + fieldMark + e.Sel.Name + mark)
}

// joinValues joins the values of expressions, or returns "" if one has none or they are too long.
func (s scope) joinValues(open, separator, end text, expressions ...ast.Expr) text {
	const longest = 1 << 10
	joined := open
	for i, expr := range expressions {
		value := s.value(expr)
		if value == "" || len(joined) > longest {
			return ""
		}
		if i > 0 {
			joined += separator
		}
		joined += value
	}
	return joined + end
}

// evaluate returns an expression's value as a user would type it, if constants alone decide it.
func (s *snapshot) evaluate(expression text, isDuration bool) (string, bool) {
	if plain, err := strconv.Unquote(string(expression)); err == nil {
		return plain, true
	}
	expanded := expression.expand(s.constant)
	if expanded == "" || len(expanded.parts()) > 1 {
		return "", false
	}
	expr, err := parser.ParseExpr(string(expanded))
	if err != nil {
		return "", false
	}
	return display(expr, isDuration)
}

func (s *snapshot) constant(name qualified) (text, bool) {
	if name.pkg == "time" {
		unit, ok := map[string]time.Duration{
			"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond,
			"Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
		}[name.name]
		return text(strconv.FormatInt(int64(unit), 10)), ok
	}
	dir, local := strings.CutPrefix(name.pkg, localPrefix)
	if !local {
		return "", false
	}
	values := map[string]text{}
	for _, f := range s.mayDeclare(s.blobs(dir), name.name[strings.LastIndex(name.name, fieldMark)+1:]) {
		if value, has := f.values[name.name]; has {
			setValue(values, name.name, value)
		}
	}
	return values[name.name], values[name.name] != ""
}

func display(expr ast.Expr, isDuration bool) (string, bool) {
	switch e := expr.(type) {
	case *ast.Ident:
		return strings.Replace(e.Name, "nil", "[]", 1), true
	case *ast.CompositeLit:
		var items []string
		for _, element := range e.Elts {
			item, ok := display(element, isDuration)
			if !ok {
				return "", false
			}
			items = append(items, item)
		}
		return "[" + strings.Join(items, ",") + "]", true
	}
	value := fold(expr)
	whole, isWhole := constant.Int64Val(constant.ToInt(value))
	switch {
	case value.Kind() == constant.String:
		return constant.StringVal(value), true
	case isWhole && isDuration:
		return time.Duration(whole).String(), true
	case isWhole:
		return strconv.FormatInt(whole, 10), true
	default:
		return value.String(), isNumber(value)
	}
}

// fold does the arithmetic. go/constant panics on operands that do not fit, so it checks them.
func fold(expr ast.Expr) constant.Value {
	switch e := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.UnaryExpr:
		if x := fold(e.X); e.Op == token.SUB && isNumber(x) {
			return constant.UnaryOp(e.Op, x, 0)
		}
	case *ast.BinaryExpr:
		return combine(fold(e.X), e.Op, fold(e.Y))
	}
	return constant.MakeUnknown()
}

func combine(x constant.Value, op token.Token, y constant.Value) constant.Value {
	numbers, integers := isNumber(x) && isNumber(y), x.Kind() == constant.Int && y.Kind() == constant.Int
	switch {
	case op == token.ADD && x.Kind() == constant.String && y.Kind() == constant.String,
		numbers && (op == token.ADD || op == token.SUB || op == token.MUL),
		numbers && !integers && op == token.QUO && constant.Sign(y) != 0:
		return constant.BinaryOp(x, op, y)
	case integers && op == token.QUO && constant.Sign(y) != 0:
		return constant.BinaryOp(x, token.QUO_ASSIGN, y) // go/constant's name for integer division
	case integers && op == token.SHL:
		if bits, ok := constant.Uint64Val(y); ok && bits < 64 {
			return constant.Shift(x, op, uint(bits))
		}
	}
	return constant.MakeUnknown()
}

func isNumber(value constant.Value) bool {
	return value.Kind() == constant.Int || value.Kind() == constant.Float
}
