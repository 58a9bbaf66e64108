package fakegithub

import (
	"os"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// SchemaVariable names the file with GitHub's GraphQL schema. `make schema` takes it from GitHub's npm package.
const SchemaVariable = "RELNOTES_TEST_GITHUB_SCHEMA"

// schema is nil where the variable is not set.
var schema = sync.OnceValue(func() *ast.Schema {
	name := os.Getenv(SchemaVariable)
	if name == "" {
		return nil
	}
	text, err := os.ReadFile(name)
	if err != nil {
		panic(err)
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
