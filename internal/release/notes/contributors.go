package notes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/lazyre"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
	"github.com/relnotes/relnotes/internal/repo/history"
	"github.com/relnotes/relnotes/internal/text/classify"
)

var (
	privateEmail = lazyre.New(`^(?:\d+\+)?([A-Za-z0-9-]+)@users\.noreply\.github\.com$`)
	validLogin   = lazyre.New(`^[A-Za-z0-9][\w-]*$`)
)

// Contributors lists, by name, the people behind the component's changes, also
// those that are not listed: documentation is a contribution too.
func Contributors(decisions []*Decision, firsts history.FirstContributions) []changelog.Contributor {
	var known []*identity
	for _, d := range decisions {
		if d.Omitted == OutsideComponent || d.Omitted == OutsidePath || d.Change.Bot {
			continue
		}
		for i, person := range d.Change.People() {
			found := &identity{names: []string{person.Name}, emails: []string{strings.ToLower(person.Email)}}
			found.Name, found.FirstTime = person.Name, firsts.In(d.Change, person)
			if match := privateEmail().FindStringSubmatch(person.Email); match != nil {
				found.Login = match[1]
			}
			if i == 0 && validLogin().MatchString(d.Change.Author) {
				found.Login = d.Change.Author
			}
			if !classify.IsBot(person.Name) {
				known = addIdentity(known, found)
			}
		}
	}
	var people []changelog.Contributor
	for _, person := range known {
		people = append(people, person.Contributor)
	}
	slices.SortFunc(people, func(a, b changelog.Contributor) int {
		return cmp.Compare(strings.ToLower(cmp.Or(a.Login, a.Name)), strings.ToLower(cmp.Or(b.Login, b.Name)))
	})
	return people
}

// identity is a contributor with every name and address that their commits have.
type identity struct {
	changelog.Contributor
	names, emails []string
}

func (a *identity) sameAs(b *identity) bool {
	if a.Login != "" && b.Login != "" {
		return strings.EqualFold(a.Login, b.Login)
	}
	return slices.ContainsFunc(b.names, func(name string) bool { return slices.Contains(a.names, name) }) ||
		slices.ContainsFunc(b.emails, func(email string) bool {
			return email != "" && slices.Contains(a.emails, email)
		})
}

// addIdentity joins person with all that are the same: one commit may link a name to another's address.
// The newest name stands.
func addIdentity(known []*identity, person *identity) []*identity {
	at := len(known)
	for i, other := range slices.Backward(known) {
		if other.sameAs(person) {
			person.Name, person.Login = other.Name, cmp.Or(other.Login, person.Login)
			person.FirstTime = other.FirstTime || person.FirstTime
			person.names = sliceutil.AppendNew(other.names, person.names...)
			person.emails = sliceutil.AppendNew(other.emails, person.emails...)
			known, at = slices.Delete(known, i, i+1), i
		}
	}
	return slices.Insert(known, at, person)
}
