package git

import (
	"iter"
	"strings"
	"time"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Person is a commit's author or committer, after .mailmap.
type Person struct{ Name, Email string }

// Commit is one commit, without its changes.
type Commit struct {
	ID, Tree       string
	Parents        []string
	Author         Person
	AuthorDate     time.Time
	CommitterEmail string
	Date           time.Time
	Subject        string
	Body           string
}

// ShortIDLength is how much of an id git shows at least, by default.
const ShortIDLength = 7

// ShortID is the start of the id.
func (c *Commit) ShortID() string { return c.ID[:ShortIDLength] }

// Trailers yields the value of each "Key: value" line in the body that has one of the keys, in any case.
func (c *Commit) Trailers(keys ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(c.Body) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
			wanted := sliceutil.ContainsFold(keys, key)
			if wanted && !yield(strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// ListItems returns the items of a "* " list in the body, as a forge's squash has one for each of its commits.
func (c *Commit) ListItems() []string { return strings.Split("\n"+c.Body, "\n* ")[1:] }

// HasHeading reports whether a line of the body starts with "#", as in release notes that a tool has put there.
func (c *Commit) HasHeading() bool { return strings.Contains("\n"+c.Body, "\n#") }

// ParsePerson reads "Name <address>".
func ParsePerson(text string) (Person, bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, _, closed := strings.Cut(rest, ">")
	person := Person{strings.TrimSpace(name), email}
	return person, closed && person.Name != "" && email != ""
}
