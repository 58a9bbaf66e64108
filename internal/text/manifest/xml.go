package manifest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

var xpathStep = lazyre.New(`^(//?)(?:\*\[local-name\(\) *= *['"]([\w.-]+)['"]\]|(@?[\w.-]+|\*))`)

// parseXML gives each element its text, and its attributes as children named "@name".
func parseXML(data []byte) (*node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for open := []*node{{}}; ; {
		from := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			return nil, err
		}
		parent, to := open[len(open)-1], int(decoder.InputOffset())
		switch token := token.(type) {
		case xml.StartElement:
			element := parent.add(token.Name.Local, &node{})
			for _, attribute := range token.Attr {
				from += max(bytes.Index(data[from:to], []byte(attribute.Name.Local+"=")), 0)
				element.add("@"+attribute.Name.Local, &node{Value: valueIn(data, from, to, attribute.Value)})
			}
			open = append(open, element)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				parent.Value = valueIn(data, from, to, text)
			}
		}
	}
}

// followXPath understands names, attributes, "*" and "//". Of several paths with "|", the first that finds any counts.
func followXPath(root *node, query string) (found []*node, err error) {
	for rest := range strings.SplitSeq(query, "|") {
		found = []*node{root}
		for rest = strings.TrimSpace(rest); rest != ""; {
			step := xpathStep().FindStringSubmatch(rest)
			if step == nil {
				return nil, ErrQuery
			}
			if step[1] == "//" {
				found = withDescendants(found)
			}
			rest, found = rest[len(step[0]):], childrenNamed(found, step[2]+step[3])
		}
		if found != nil {
			break
		}
	}
	return found, nil
}
