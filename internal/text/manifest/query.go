package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// ErrQuery means that a query has more than keys, indexes, wildcards and tests for equality, or is for another
// kind of file.
var ErrQuery = errors.New("only names, indexes, wildcards and JSONPath's == are understood")

var (
	queryStep = lazyre.New(`^(?:\.([^.\[]+)|\.?\[(?:'([^']*)'|"([^"]*)"|(\d+|\*))\])`)
	// In TOML files release-please needs "@.name.value" for "@.name".
	queryFilter = lazyre.New(`^\[\?\(@\.([\w-]+)(?:\.value)? *===? *['"]([^'"]*)['"]\)\]`)
)

// Query returns the values that a JSONPath such as "$.packages[*].version" finds in a JSON, YAML or TOML file, or
// that an XPath such as "/project/version" finds in XML.
func Query(file string, data []byte, query string) (values []Value, err error) {
	var roots []*node
	follow := followJSONPath
	switch name := path.Base(file); {
	case strings.HasPrefix(query, "/"):
		roots, follow = make([]*node, 1), followXPath
		if roots[0], err = parseXML(data); err != nil {
			err = fmt.Errorf("%s: %w", file, err)
		}
	case isData(file) || path.Ext(name) == ".lock":
		roots, err = parseDocuments(file, data)
	default:
		err = ErrQuery
	}
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		found, err := follow(root, query)
		if err != nil {
			return nil, err
		}
		for _, n := range found {
			if n.text() != "" {
				values = append(values, n.Value)
			}
		}
	}
	return values, nil
}

func followJSONPath(root *node, query string) ([]*node, error) {
	rest, rooted := strings.CutPrefix(query, "$")
	if !rooted {
		rest = "." + rest
	}
	found := []*node{root}
	for rest != "" {
		if strings.HasPrefix(rest, "..") {
			rest, found = rest[1:], withDescendants(found)
		}
		if step := queryStep().FindStringSubmatch(rest); step != nil {
			rest, found = rest[len(step[0]):], childrenNamed(found, cmp.Or(step[1:]...))
		} else if filter := queryFilter().FindStringSubmatch(rest); filter != nil {
			rest, found = rest[len(filter[0]):], slices.DeleteFunc(childrenNamed(found, "*"),
				func(n *node) bool { return n.text(filter[1]) != filter[2] })
		} else {
			return nil, ErrQuery
		}
	}
	return found, nil
}

// withDescendants lists each node once, also where one of those given lies below another.
func withDescendants(nodes []*node) (all []*node) {
	seen := map[*node]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n], all, queue = true, append(all, n), append(queue, n.each()...)
		}
	}
	return all
}

func childrenNamed(parents []*node, key string) (found []*node) {
	for _, parent := range parents {
		for i, child := range parent.each() {
			if key == "*" || key == child.key || child.key == "" && key == strconv.Itoa(i) {
				found = append(found, child)
			}
		}
	}
	return found
}

func isData(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml"}, path.Ext(file))
}
