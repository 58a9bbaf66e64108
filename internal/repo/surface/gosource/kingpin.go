package gosource

import (
	"go/ast"
	"strings"
)

// readKingpin reads a chain such as app.Flag("port", "Help.").Short('p').Default("80").Int().
// The walk meets its last call first, and then each shorter chain, which adds nothing.
func (r *fileReader) readKingpin(last *ast.CallExpr, within *ast.FuncDecl, importsFlags bool) {
	var flag flagCall
	for call := last; call != nil; {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			return
		}
		switch name := method.Sel.Name; {
		case name == "Short" && len(call.Args) == 1:
			flag.shorthand = r.value(call.Args[0])
		case name == "Default" && len(call.Args) == 1:
			flag.value = r.value(call.Args[0])
		case name == "Default":
			flag.value = r.joinValues("list{", ",", "}", call.Args...)
		case name == "Flag" && len(call.Args) == 2:
			if call != r.lastKingpin && (importsFlags || call != last) {
				flag.position, flag.name, flag.owner = r.at(call), r.value(call.Args[0]), r.ownerOf(within, method.X)
				r.flags, r.lastKingpin = append(r.flags, flag), call
			}
			return
		case call == last:
			flag.value = kingpinZero(name)
		}
		call, _ = method.X.(*ast.CallExpr)
	}
}

// kingpinZero returns the value of a flag that has no Default, by the method that gives its type.
func kingpinZero(method string) text {
	switch strings.TrimRight(strings.TrimSuffix(method, "Var"), "123468") {
	case "Bool":
		return "false"
	case "Int", "Uint", "Float":
		return "0"
	case "Duration":
		return `"0s"`
	case "String", "Enum":
		return `""`
	default:
		return ""
	}
}
