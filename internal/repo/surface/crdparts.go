package surface

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/relnotes/relnotes/internal/base/lazyre"
)

// schemaParts has the schemas of objects that were cut out of CRDs, each once. The decoder is slow, and most of a
// large CRD is Kubernetes' own types, which it repeats and which no change touches. It is safe for concurrent use.
type schemaParts struct {
	mu sync.Mutex
	// byName names each after its text's digest, so that none can hold itself.
	byName map[string]func() (*field, error)
}

func newSchemaParts() *schemaParts { return &schemaParts{byName: map[string]func() (*field, error){}} }

// add returns the name of a schema, which is decoded when first asked for.
func (p *schemaParts) add(text []byte) string {
	name := fmt.Sprintf("%x", sha256.Sum256(text))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byName[name] == nil {
		text := bytes.Clone(text)
		p.byName[name] = sync.OnceValues(func() (*field, error) {
			var s schema
			reader := schemaReader{p, yaml.Unmarshal(text, &s)}
			f := reader.field(&s, false)
			return f, reader.err
		})
	}
	return name
}

// named returns nil if there is no such part.
func (p *schemaParts) named(name string) (*field, error) {
	p.mu.Lock()
	decode := p.byName[name]
	p.mu.Unlock()
	if decode == nil {
		return nil, nil
	}
	return decode()
}

// mapping is the value of a key in block style, while its lines are read.
type mapping struct {
	// start is where its lines begin. The indentations are those of its key and of its own keys.
	start, outer, inner int
	// isObject is set by "type: object", which only a schema has.
	isObject bool
}

// shorten drops the descriptions from a schema in block style, which are most of it,
// and puts names in the place of large objects.
func (p *schemaParts) shorten(text string) string {
	const leastPart = 1024
	cuts := !anchor().MatchString(text)
	kept := make([]byte, 0, min(len(text), 32*leastPart))
	open := []mapping{{outer: -1}}
	// These are the indentations of the description that is being dropped, and of the value that is being kept whole.
	dropped, whole := -1, -1
	for line := range strings.Lines(text) {
		indent := indentOf(line)
		rest := line[indent:]
		if dropped >= 0 && (indent > dropped || rest == "\n") {
			continue
		}
		for rest != "" && rest != "\n" && rest[0] != '#' && indent <= open[len(open)-1].outer {
			ended := open[len(open)-1]
			if open = open[:len(open)-1]; cuts && ended.isObject && len(kept)-ended.start >= leastPart {
				kept = fmt.Appendf(kept[:ended.start-len("\n")], " {$part: %q}\n", p.add(kept[ended.start:]))
			}
		}
		within := &open[len(open)-1]
		if within.inner == 0 && rest != "\n" && !strings.HasPrefix(rest, "#") {
			within.inner = indent
		}
		key, after, _ := strings.Cut(rest, ":")
		name := strings.Trim(key, `"' -`)
		value, described := strings.CutPrefix(rest, "description: ")
		switch dropped = -1; {
		case whole >= 0 && (indent > whole || rest == "\n" || strings.HasPrefix(rest, "- ")):
		case name == "default" || name == "enum":
			whole = indent
		case described && value != "" && !strings.ContainsAny(value[:1], "{&#\n "): // else it is a field of that name
			dropped, whole = indent, -1
			kept = append(append(kept, line[:indent]...), "description:\n"...)
			continue
		default:
			whole = -1
		}
		within.isObject = within.isObject || whole < 0 && indent == within.inner && rest == "type: object\n"
		if kept = append(kept, line...); whole < 0 && after == "\n" && isPlainKey(key) {
			open = append(open, mapping{start: len(kept), outer: indent})
		}
	}
	return string(kept)
}

// isPlainKey is false for a list's item, a comment, a merge and whatever else needs a YAML parser to tell.
func isPlainKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func indentOf(line string) (indent int) {
	for strings.HasPrefix(line[indent:], "        ") { // deep schemas are mostly spaces
		indent += 8
	}
	return len(line) - len(strings.TrimLeft(line[indent:], " "))
}

// anchor is also found in a few strings. An alias works only within the text that has its anchor.
var anchor = lazyre.New(`&[\w-]+\s`)
