package spelling

import (
	"slices"
	"strings"

	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// families are what projects call their interchangeable parts.
var families = strings.Fields(`adapter backend collector connector driver exporter extension input integration
	notifier output plugin processor provider receiver scaler sink`)

// IsTerm reports whether a word has a well-known spelling, such as "DNS".
func IsTerm(word string) bool { return sliceutil.ContainsFold(terms, word) }

// IsFamily reports whether a word, such as "plugins" or "driver", stands for interchangeable parts.
func IsFamily(word string) bool { return slices.Contains(families, strings.TrimSuffix(Key(word), "s")) }
