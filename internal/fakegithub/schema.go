package fakegithub

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// schema is GitHub's published schema, or nil where ../shared does not hold it.
var schema = sync.OnceValue(func() *ast.Schema {
	_, thisFile, _, _ := runtime.Caller(0)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(thisFile), "../../../shared/github/schema.graphql"))
	if err != nil {
		return nil
	}
	return gqlparser.MustLoadSchema(&ast.Source{Input: string(text)})
})

// HasSchema reports whether queries are checked against GitHub's schema.
func HasSchema() bool { return schema() != nil }

func parseQuery(query string) (*ast.QueryDocument, error) {
	if !HasSchema() {
		return parser.ParseQuery(&ast.Source{Input: query})
	}
	document, problems := gqlparser.LoadQueryWithRules(schema(), query, nil)
	if len(problems) > 0 {
		return nil, problems
	}
	return document, nil
}
