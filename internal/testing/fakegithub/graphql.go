package fakegithub

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

type queryError struct {
	Type    string   `json:"type,omitempty"`
	Message string   `json:"message"`
	Path    []string `json:"path,omitempty"`
}

func replyErrors(w http.ResponseWriter, problems ...queryError) {
	reply(w, http.StatusOK, object{"errors": problems})
}

type (
	arguments map[string]any
	// A resolver gives a field's value: a scalar, an object, a list of objects or a queryError.
	resolver func(arguments) any
)

func (a arguments) int(name string) int {
	value, _ := a[name].(int64)
	return int(value)
}

func (a arguments) string(name string) string {
	value, _ := a[name].(string)
	return value
}

// execution answers one query by walking its selections over objects.
type execution struct {
	document  *ast.QueryDocument
	variables map[string]any
	errors    []queryError
}

func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Query     string
		Variables map[string]any
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
		return
	}
	document, err := parseQuery(request.Query)
	if err != nil {
		replyErrors(w, queryError{Message: err.Error()})
		return
	}
	run := execution{document: document, variables: request.Variables}
	root := &graph{State: &s.state}
	answer := object{"data": run.pick(root.query(), document.Operations[0].SelectionSet, nil)}
	if len(run.errors) > 0 {
		answer["errors"] = run.errors
	}
	reply(w, http.StatusOK, answer)
}

func (e *execution) pick(from object, selections ast.SelectionSet, path []string) object {
	picked := object{}
	spread := func(typeName string, inner ast.SelectionSet) {
		if from["__typename"] == typeName {
			for key, value := range e.pick(from, inner, path) {
				picked[key] = value
			}
		}
	}
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			picked[selection.Alias] = e.field(from, selection, append(slices.Clip(path), selection.Alias))
		case *ast.InlineFragment:
			spread(selection.TypeCondition, selection.SelectionSet)
		case *ast.FragmentSpread:
			fragment := e.document.Fragments.ForName(selection.Name)
			spread(fragment.TypeCondition, fragment.SelectionSet)
		}
	}
	return picked
}

func (e *execution) field(from object, field *ast.Field, path []string) any {
	value, known := from[field.Name]
	if !known {
		value = queryError{Message: "fakegithub has no field " + field.Name}
	}
	if resolve, ok := value.(resolver); ok {
		value = e.call(resolve, field)
	}
	switch value := value.(type) {
	case queryError:
		value.Path = path
		e.errors = append(e.errors, value)
		return nil
	case object:
		return e.pick(value, field.SelectionSet, path)
	case []object:
		list := []object{}
		for _, item := range value {
			list = append(list, e.pick(item, field.SelectionSet, path))
		}
		return list
	}
	return value
}

func (e *execution) call(resolve resolver, field *ast.Field) any {
	args := arguments{}
	for _, argument := range field.Arguments {
		value, err := argument.Value.Value(e.variables)
		if number, isInt := value.(int64); err != nil || (isInt && number > math.MaxInt32) {
			return queryError{Message: fmt.Sprintf("Argument '%s' has an invalid value (%s).",
				argument.Name, argument.Value)}
		}
		args[argument.Name] = value
	}
	return resolve(args)
}

// connection pages through nodes, and checks the bounds that the schema cannot express.
func connection(list func(arguments) []object) resolver {
	return func(args arguments) any {
		size := args.int("first") + args.int("last")
		if size < 1 || size > 100 {
			return queryError{Type: "EXCESSIVE_PAGINATION",
				Message: "A connection needs `first` or `last` between 1 and 100."}
		}
		nodes := list(args)
		start, _ := strconv.Atoi(args.string("after"))
		if args.int("last") > 0 {
			start = max(len(nodes)-size, 0)
		}
		end := min(start+size, len(nodes))
		return object{
			"nodes":    nodes[min(start, end):end],
			"pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": strconv.Itoa(end)},
		}
	}
}

// connectionOf lists the items that keep accepts. A nil keep accepts all.
func connectionOf[T any](items []T, keep func(T, arguments) bool, node func(T) object) resolver {
	return connection(func(args arguments) []object {
		var nodes []object
		for _, item := range items {
			if keep == nil || keep(item, args) {
				nodes = append(nodes, node(item))
			}
		}
		return nodes
	})
}
