package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// ErrQuery means that a query has more than keys, indexes, wildcards and tests for equality, or is for another
// kind of file.
var ErrQuery = errors.New("only JSONPath's keys, indexes, * and == are understood")

var (
	queryStep = lazyre.New(`^(?:\.([^.\[]+)|\.?\[(?:'([^']*)'|"([^"]*)"|(\d+|\*))\])`)
	// In TOML files release-please needs "@.name.value" for "@.name".
	queryFilter = lazyre.New(`^\[\?\(@\.([\w-]+)(?:\.value)? *===? *['"]([^'"]*)['"]\)\]`)
)

// Query returns the values that a JSONPath such as "$.packages[*].version" finds in a JSON, YAML or TOML file.
func Query(file string, data []byte, query string) ([]Value, error) {
	if name := path.Base(file); !isData(file) && name != "Cargo.lock" && name != "uv.lock" {
		return nil, ErrQuery
	}
	root, err := parseTree(file, data)
	if err != nil {
		return nil, err
	}
	rest, rooted := strings.CutPrefix(query, "$")
	if !rooted {
		rest = "." + rest
	}
	found := []*node{root}
	for rest != "" {
		if step := queryStep().FindStringSubmatch(rest); step != nil {
			rest, found = rest[len(step[0]):], childrenNamed(found, cmp.Or(step[1:]...))
		} else if filter := queryFilter().FindStringSubmatch(rest); filter != nil {
			rest, found = rest[len(filter[0]):], slices.DeleteFunc(childrenNamed(found, "*"),
				func(n *node) bool { return n.text(filter[1]) != filter[2] })
		} else {
			return nil, ErrQuery
		}
	}
	var values []Value
	for _, n := range found {
		if n.text() != "" {
			values = append(values, n.Value)
		}
	}
	return values, nil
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
