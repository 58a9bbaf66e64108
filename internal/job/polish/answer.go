package polish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/release/evidence"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

// answer is what a model proposes. Every key is optional.
type answer struct {
	Intro      string `json:"intro"`
	Highlights []line `json:"highlights"`
	Entries    []line `json:"entries"`
	Omit       []line `json:"omit"`
	Doubts     []line `json:"doubts"`
}

// line is an item of any of the answer's lists.
type line struct {
	For     ids    `json:"for"`
	Text    string `json:"text"`
	Kind    string `json:"kind"`
	Section string `json:"section"`
	Area    string `json:"area"`
	Reason  string `json:"reason"`
	// mistyped says which of its keys has a value of the wrong type.
	mistyped error
}

// UnmarshalJSON keeps a fault to its line, so that the rest of an answer is not lost. A string in place of an
// object is its text, and a number its id.
func (l *line) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		if json.Unmarshal(data, &l.Text) == nil {
			return nil
		}
		return l.For.UnmarshalJSON(data)
	}
	type plain line
	l.mistyped = describeMistyped(json.Unmarshal(data, (*plain)(l)))
	return nil
}

func describeMistyped(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("it has a JSON %s where %q belongs; see the form in the prompt", mistyped.Value, mistyped.Field)
	}
	return err
}

// id names a change. In JSON it is a number or a string.
type id string

// ids may be a single id in JSON.
type ids []id

func (list *ids) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) || string(data) == "null" {
		if err := json.Unmarshal(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		text := string(item)
		_ = json.Unmarshal(item, &text) // anything but a string stays as it is written
		*list = append(*list, id(text))
	}
	return nil
}

// schema is the answer's, within what OpenAI's strict mode allows: every key is required, so an empty value means none.
func schema() json.RawMessage {
	object := func(properties ...string) string {
		var required []string
		for _, property := range properties {
			name, _, _ := strings.Cut(property, ":")
			required = append(required, name)
		}
		return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":[` +
			strings.Join(required, ",") + `],"additionalProperties":false}`
	}
	text := func(name string) string { return `"` + name + `":{"type":"string"}` }
	lines := func(name string, properties ...string) string {
		const changes = `"for":{"type":"array","items":{"anyOf":[{"type":"integer"},{"type":"string"}]}}`
		return `"` + name + `":{"type":"array","items":` + object(append([]string{changes}, properties...)...) + `}`
	}
	kinds, _ := json.Marshal(changelog.Kinds()) // strings can't fail
	kind := `"kind":{"type":"string","enum":` + string(kinds) + `}`
	return json.RawMessage(object(
		lines("entries", text("text"), kind, text("section"), text("area")),
		lines("omit", text("reason")), lines("doubts", text("text")), text("intro"), lines("highlights", text("text"))))
}

var errCutOff = errors.New("the answer is cut off")

// parseAnswer reads the last JSON object in a reply that has a key of an answer. Models put prose, fences and
// their thoughts around it.
func parseAnswer(reply string) (answer, error) {
	if strings.HasPrefix(strings.TrimSpace(reply), "<think>") {
		var ended bool
		if _, reply, ended = strings.Cut(reply, "</think>"); !ended {
			return answer{}, errCutOff
		}
	}
	var found json.RawMessage
	problem := fmt.Errorf("the answer has no JSON object with entries or omit: %q",
		evidence.Shorten(markdown.OneLine(reply), 120))
	for rest := reply; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(rest)).Decode(&object)
		syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
		switch {
		case err == nil:
			if isAnswer(object) || found == nil && isAlone(reply, object) {
				found = object
			}
			rest = rest[len(object):]
		case errors.Is(err, io.ErrUnexpectedEOF) && (found == nil || opensAnswer(rest)):
			return answer{}, errCutOff
		case !isSyntax:
			rest = ""
		default:
			if opensAnswer(rest) && len(rest) > len(found) { // a shorter one before it was a draft or an example
				at := len(reply) - len(rest) + int(syntax.Offset)
				found, problem = nil, fmt.Errorf("the answer is not valid JSON: %w, at byte %d", err, at)
			}
			rest = rest[max(1, min(int(syntax.Offset)-1, len(rest))):]
		}
	}
	if found == nil {
		return answer{}, problem
	}
	var a answer
	if err := describeMistyped(json.Unmarshal(found, &a)); err != nil {
		return answer{}, fmt.Errorf("the answer can't be used: %w", err)
	}
	return a, nil
}

var answerKeys = []string{"entries", "omit", "doubts", "intro", "highlights"}

func isAnswer(object json.RawMessage) bool {
	var keys map[string]json.RawMessage
	_ = json.Unmarshal(object, &keys) // it is a valid object
	return slices.ContainsFunc(answerKeys, func(key string) bool { return keys[key] != nil })
}

func opensAnswer(text string) bool {
	text = strings.TrimLeft(text[1:], " \t\r\n")
	return slices.ContainsFunc(answerKeys, func(key string) bool { return strings.HasPrefix(text, `"`+key+`"`) })
}

// isAlone reports whether an object is empty and all that the reply says, which is an answer that changes nothing.
func isAlone(reply string, object json.RawMessage) bool {
	const longest = 40
	return len(reply) < longest && len(bytes.Trim(object, "{} \t\r\n")) == 0 &&
		strings.Trim(strings.Replace(reply, "```json", "", 1), "`{} \t\r\n") == ""
}
