package overrides

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/text/markdown"
	"github.com/relnotes/relnotes/internal/text/textfile"
	"github.com/relnotes/relnotes/internal/text/yamlfile"
)

const header = "# Edits to generated release notes. Change them here or with `relnotes edit`."

var referenceComment = lazyre.New(`^#\d+\b`)

// Parse reads a file; name stands for it in errors.
func Parse(name string, data []byte) (File, error) {
	var file File
	// The version comes first, since a later format has keys that this one refuses.
	if len(data) <= yamlfile.MaxSize {
		var document yaml.Node
		var stated struct{ Version int }
		if yaml.Unmarshal(data, &document) == nil && document.Decode(&stated) == nil {
			if err := cmp.Or(checkVersion(name, stated.Version), checkComments(name, &document)); err != nil {
				return file, err
			}
		}
	}
	if err := yamlfile.Decode(name, data, &file); err != nil {
		return file, err
	}
	return file, checkVersion(name, file.Version)
}

// checkComments finds a "#123" that YAML took for a comment, which would cut a text short.
func checkComments(name string, node *yaml.Node) error {
	if reference := referenceComment().FindString(node.LineComment); reference != "" && node.Style == 0 {
		message := fmt.Sprintf("YAML reads %q as the start of a comment; quote the value, or write the number without #",
			reference)
		return &yamlfile.Error{File: name, Line: node.Line, Message: message}
	}
	for _, child := range node.Content {
		if err := checkComments(name, child); err != nil {
			return err
		}
	}
	return nil
}

// Encode returns the file as YAML. It keeps the comments of previous, the file
// it replaces, and says beside each hidden change of the release what that is.
func Encode(file File, previous []byte, release changelog.Release) ([]byte, error) {
	if file.Version = 1; file.Highlights != nil || file.Model != nil {
		file.Version = formatVersion
	}
	var root, old yaml.Node
	if err := root.Encode(file); err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(previous, &old); err != nil {
		return nil, err
	}
	labelHidden(&root, newIndex(release))
	document := &yaml.Node{Kind: yaml.DocumentNode, HeadComment: header, Content: []*yaml.Node{&root}}
	if len(old.Content) > 0 {
		document.HeadComment = ""
		keepComments(document, &old)
	} else if comments, _ := textfile.Text(previous); strings.TrimSpace(comments) != "" { // the parser drops these
		document.HeadComment = strings.TrimSpace(markdown.WithLF(comments))
	}
	text, err := yamlfile.Encode(document)
	if bytes.Contains(previous, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(text), err
}

func labelHidden(root *yaml.Node, x *index) {
	_, hidden := field(root, "hide")
	if hidden == nil {
		return
	}
	for _, node := range hidden.Content {
		if changes := x.find(Selector(node.Value)); len(changes) > 0 && !strings.Contains(node.Value, " ") {
			node.LineComment = strings.TrimSpace("# " + excerpt(x.sources[changes[0].source].Text))
		}
	}
}

// keepComments copies comments to the nodes that stand for the same thing.
// Those of an item that is gone go with it.
func keepComments(node, old *yaml.Node) {
	if node.Kind == yaml.SequenceNode && old.Kind == yaml.ScalarNode { // a single value stood for a list
		node.LineComment = old.LineComment
		return
	}
	node.HeadComment = cmp.Or(old.HeadComment, node.HeadComment)
	node.LineComment = cmp.Or(old.LineComment, node.LineComment)
	node.FootComment = old.FootComment
	if node.Kind != old.Kind {
		return
	}
	switch node.Kind {
	case yaml.DocumentNode:
		keepComments(node.Content[0], old.Content[0])
	case yaml.MappingNode:
		keepFieldComments(node, old)
	case yaml.SequenceNode:
		keepItemComments(node, old)
	}
}

func keepFieldComments(node, old *yaml.Node) {
	if len(node.Content) == 0 {
		return
	}
	for at := 0; at < len(old.Content); at += 2 {
		oldKey, oldValue := old.Content[at], old.Content[at+1]
		if key, value := field(node, oldKey.Value); key != nil {
			keepComments(key, oldKey)
			keepComments(value, oldValue)
		} else {
			node.HeadComment = strings.TrimSpace(strings.Join([]string{node.HeadComment,
				oldKey.HeadComment, oldKey.FootComment}, "\n"))
		}
	}
}

func keepItemComments(node, old *yaml.Node) {
	items := map[string][]*yaml.Node{}
	for _, item := range old.Content {
		items[identity(item)] = append(items[identity(item)], item)
	}
	for _, item := range node.Content {
		if same := items[identity(item)]; len(same) > 0 {
			keepComments(item, same[0])
			items[identity(item)] = same[1:]
		}
	}
	hasComment := func(item *yaml.Node) bool { return item.HeadComment+item.LineComment+item.FootComment != "" }
	if slices.ContainsFunc(node.Content, hasComment) {
		node.Style = 0 // comments need a line for each item
	}
}

// identity is what an item of a list is about.
func identity(item *yaml.Node) string {
	for _, name := range []string{"for", "title", "text"} {
		if _, value := field(item, name); value != nil {
			return identity(value)
		}
	}
	if item.Kind == yaml.SequenceNode && len(item.Content) > 0 {
		return identity(item.Content[0])
	}
	return strings.TrimPrefix(markdown.OneLine(item.Value), "#")
}

func field(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for at := 0; mapping.Kind == yaml.MappingNode && at < len(mapping.Content); at += 2 {
		if strings.EqualFold(mapping.Content[at].Value, name) {
			return mapping.Content[at], mapping.Content[at+1]
		}
	}
	return nil, nil
}

// MarshalYAML quotes text that starts with white space, for which yaml.v3 writes a block that it can't read.
func (m Markdown) MarshalYAML() (any, error) {
	if text := string(m); text != strings.TrimSpace(text) {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}, nil
	}
	return string(m), nil
}

// MarshalYAML writes a pull request's number without quotes.
func (s Selector) MarshalYAML() (any, error) {
	if number, ok := s.number(); ok {
		return number, nil
	}
	return string(s), nil
}
