package changelog

import "strings"

// Kind is one of the six types of change that Keep a Changelog names.
type Kind string

// The kinds, in the order their sections appear.
const (
	Added      Kind = "added"
	Changed    Kind = "changed"
	Deprecated Kind = "deprecated"
	Removed    Kind = "removed"
	Fixed      Kind = "fixed"
	Security   Kind = "security"
)

// Kinds returns every kind, in the order their sections appear.
func Kinds() []Kind {
	return []Kind{Added, Changed, Deprecated, Removed, Fixed, Security}
}

// Heading is the kind's section name, such as "Added".
func (k Kind) Heading() string {
	if k == "" {
		return ""
	}
	return strings.ToUpper(string(k[:1])) + string(k[1:])
}
