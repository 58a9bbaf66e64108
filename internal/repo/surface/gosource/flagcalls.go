package gosource

import (
	"bytes"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// flagUse is what a file says about command-line flags.
type flagUse struct {
	flags []flagCall
	// helpers are functions that define a flag, with the parameter that names it.
	helpers map[string]int
	// calls are those to functions of the package, which may be helpers.
	calls []call
	// words counts literals that could name a flag in a way that is not
	// understood here, such as a table or another library.
	words map[string]int
	// imported are the folders of the repository's packages that the file uses.
	imported []string
	// external are the import paths of the others, and handovers the calls that let one of them define flags.
	external, handovers []string
	// hidden and deprecated are the names of the flags that the file keeps out of the help.
	hidden, deprecated []text
}

type flagCall struct {
	position
	// value is the default, empty if the call shows none.
	name, shorthand, value text
	isDuration             bool
	// owner tells the commands of a package apart. It is empty where several may share the definition.
	owner string
}

type call struct {
	position
	function  string
	arguments []text
}

var (
	// flagMethod matches the definers of flag and pflag, and captures the type, "Var" and "P".
	flagMethod = lazyre.New(`^((?:Bool|String|Duration|Float(?:32|64)|(?:Int|Uint)(?:8|16|32|64)?|` +
		`IP(?:Mask|Net)?|Bytes(?:Hex|Base64)|Time|Text|Count|Func)` +
		`(?:Slice|Array|Func|To(?:String|Int|Int64))?)?(Var)?(PF?)?$`)
	afterFlag = lazyre.New(`^(?:"|\w*(?:\(|\{|\.\s*[A-Z]))`)
	flagWord  = lazyre.New(`^\w[\w.-]*$`)
)

// mentionsFlags looks for "flag" or "Flag" in code that could define one: an import, or a name that is
// selected from, called or filled in. It spares most files the parser.
func mentionsFlags(source []byte) bool {
	for end := 0; ; {
		at := bytes.Index(source[end:], []byte("lag"))
		if at < 0 {
			return false
		}
		before := source[:end+at]
		end += at + len("lag")
		if bytes.HasSuffix(before, []byte("f")) || bytes.HasSuffix(before, []byte("F")) {
			line := bytes.TrimLeft(before[bytes.LastIndexByte(before, '\n')+1:], " \t")
			if !bytes.HasPrefix(line, []byte("//")) && afterFlag().Match(source[end:min(end+80, len(source))]) {
				return true
			}
		}
	}
}

func (r *fileReader) readFlags(tree *ast.File) {
	r.helpers, r.words = map[string]int{}, map[string]int{}
	importsFlags := false
	for _, pkg := range r.imports {
		importsFlags = importsFlags || slices.Contains([]string{"flag", "pflag", "cobra", "kingpin"}, packageName(pkg))
		if dir, local := strings.CutPrefix(pkg, localPrefix); local {
			r.imported = append(r.imported, dir)
		} else if host, _, _ := strings.Cut(pkg, "/"); strings.Contains(host, ".") {
			r.external = append(r.external, pkg)
		}
	}
	for _, declaration := range tree.Decls {
		function, _ := declaration.(*ast.FuncDecl)
		r.enter(function)
		ast.Inspect(declaration, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ValueSpec:
				for i, value := range node.Values[:min(len(node.Values), len(node.Names))] {
					r.define(node.Names[i].Name, value)
				}
			case *ast.AssignStmt:
				r.readAssignment(node)
				r.readHiding(node)
			case *ast.CompositeLit:
				r.readWords(node.Elts...)
			case *ast.KeyValueExpr:
				r.readWords(node.Key, node.Value)
			case *ast.CallExpr:
				r.readWords(node.Args...)
				r.readKingpin(node, function, importsFlags)
				r.readCall(node, function, importsFlags)
				r.readFlagSetUse(node)
			}
			return true
		})
	}
}

func (r *fileReader) readWords(expressions ...ast.Expr) {
	for _, expr := range expressions {
		if lit, ok := expr.(*ast.BasicLit); ok {
			if word := literal(lit); !strings.Contains(word, " ") { // which no flag's name has
				r.words[word]++
			}
		}
	}
}

func (r *fileReader) readCall(e *ast.CallExpr, within *ast.FuncDecl, importsFlags bool) {
	switch callee := e.Fun.(type) {
	case *ast.Ident:
		c := call{position: r.at(e), function: callee.Name}
		for _, argument := range e.Args {
			c.arguments = append(c.arguments, r.value(argument))
		}
		r.calls = append(r.calls, c)
	case *ast.SelectorExpr:
		if len(e.Args) < 2 || !importsFlags && !isFlagSet(callee.X) {
			return
		}
		name, shorthand, value := flagArguments(callee.Sel.Name, e.Args)
		if name == nil {
			return
		}
		if i := parameterIndex(within, name); i >= 0 {
			r.helpers[within.Name.Name] = i
			return
		}
		r.flags = append(r.flags, flagCall{
			position: r.at(e), name: r.value(name), shorthand: r.value(shorthand), value: r.value(value),
			isDuration: strings.HasPrefix(callee.Sel.Name, "Duration"), owner: r.ownerOf(within, callee.X),
		})
	}
}

var handover = lazyre.New(`^(?:Add|Bind|Init|Install|Register|Setup)\w*Flags?\w*$`)

// readFlagSetUse records what a call does to a set of flags other than define one.
func (r *fileReader) readFlagSetUse(e *ast.CallExpr) {
	callee, ok := e.Fun.(*ast.SelectorExpr)
	if !ok || len(e.Args) == 0 {
		return
	}
	switch name := callee.Sel.Name; {
	case name == "MarkHidden":
		r.hidden = append(r.hidden, r.value(e.Args[0]))
	case name == "MarkDeprecated":
		r.deprecated = append(r.deprecated, r.value(e.Args[0]))
	case strings.Contains(name, "Flag") && handover().MatchString(name):
		// The type of a variable is not known, so its methods stand under no package.
		if pkg := r.imports[spell(callee.X)]; !strings.HasPrefix(pkg, localPrefix) {
			r.handovers = append(r.handovers, pkg+" "+spell(callee))
		}
	}
}

// readHiding reads flags.Lookup("name").Hidden = true.
func (r *fileReader) readHiding(statement *ast.AssignStmt) {
	field, ok := statement.Lhs[0].(*ast.SelectorExpr)
	if !ok || field.Sel.Name != "Hidden" || spell(statement.Rhs[0]) != "true" {
		return
	}
	if lookup, ok := field.X.(*ast.CallExpr); ok && len(lookup.Args) == 1 {
		r.hidden = append(r.hidden, r.value(lookup.Args[0]))
	}
}

func (r *fileReader) ownerOf(within *ast.FuncDecl, flagSet ast.Expr) string {
	switch {
	case r.isShared(flagSet):
		return ""
	case within == nil:
		return spell(flagSet)
	default:
		return within.Name.Name + " " + spell(flagSet)
	}
}

// flagArguments returns the arguments that define a flag, or nil if the call defines none.
// Counting them tells flags.String(name, value, usage) from a logger's String(key, value).
func flagArguments(method string, arguments []ast.Expr) (name, shorthand, value ast.Expr) {
	match := flagMethod().FindStringSubmatch(method)
	if match == nil || match[1]+match[2] == "" {
		return nil, nil, nil
	}
	if match[2] != "" && len(arguments) > 0 {
		arguments = arguments[1:] // the variable
	}
	if match[3] != "" && len(arguments) > 1 {
		shorthand, arguments = arguments[1], slices.Delete(slices.Clone(arguments), 1, 2)
	}
	want := 3 // name, default and usage
	switch match[1] {
	case "", "Count":
		want = 2
	case "Time":
		want = 4
	}
	if len(arguments) != want {
		return nil, nil, nil
	}
	if want > 2 && !strings.HasSuffix(match[1], "Func") {
		value = arguments[1]
	}
	return arguments[0], shorthand, value
}

// isFlagSet recognises cmd.Flags(), opts.flagSet and flags, for files that import no flag package.
func isFlagSet(expr ast.Expr) bool {
	spelled := spell(expr)
	return strings.Contains(strings.ToLower(spelled[strings.LastIndexByte(spelled, '.')+1:]), "flag")
}

// parameterIndex returns which of the function's parameters expr is, or -1.
func parameterIndex(function *ast.FuncDecl, expr ast.Expr) int {
	ident, ok := expr.(*ast.Ident)
	if !ok || function == nil {
		return -1
	}
	var names []*ast.Ident
	for _, field := range function.Type.Params.List {
		names = append(names, field.Names...)
	}
	return slices.IndexFunc(names, func(name *ast.Ident) bool { return name.Name == ident.Name })
}

// flagCalls returns the definitions, with those made through the package's own helpers.
func (p *pkg) flagCalls() []flagCall {
	var calls []flagCall
	helpers := map[string]int{}
	for _, f := range p.files {
		calls = append(calls, f.flags...)
		maps.Copy(helpers, f.helpers)
	}
	for _, f := range p.files {
		for _, c := range f.calls {
			if i, ok := helpers[c.function]; ok && i < len(c.arguments) {
				calls = append(calls, flagCall{position: c.position, name: c.arguments[i]})
			}
		}
	}
	return calls
}

func (p *pkg) mentions(word string) int {
	count := 0
	for _, f := range p.files {
		count += f.words[word]
	}
	return count
}

// readKingpin reads a chain such as app.Flag("port", "Help.").Short('p').Default("80").Int().
// The walk meets its last call first, and then each shorter chain, which adds nothing.
func (r *fileReader) readKingpin(last *ast.CallExpr, within *ast.FuncDecl, importsFlags bool) {
	var flag flagCall
	hidden := false
	for call := last; call != nil; {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			return
		}
		switch name := method.Sel.Name; {
		case name == "Hidden":
			hidden = true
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
				if hidden {
					r.hidden = append(r.hidden, flag.name)
				}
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
