package markdown_test

import (
	"testing"

	"github.com/relnotes/relnotes/internal/text/markdown"
)

var plainCases = []struct{ text, want string }{
	{"Handle </details> in __init__", `Handle \</details> in \_\_init\_\_`},
	{"Handle `</details>` in `__init__`", "Handle `</details>` in `__init__`"},
	{"Fix the @cached decorator", "Fix the `@cached` decorator"},
	{"Use @scope/lib@1.2.3.", "Use `@scope/lib@1.2.3`."},
	{"Ask @example/team.", "Ask `@example/team`."},
	{"修复@cached", "修复`@cached`"},
	{"Write to user@example.org", "Write to user@example.org"},
	{"Keep max_nodes and a*b", `Keep max_nodes and a\*b`},
	{"Use ~/bin for $HOME", "Use ~/bin for $HOME"},
	{"From ~1 to ~2, $a and $b", `From \~1 to \~2, \$a and \$b`},
	{"[x](y) &#64;z", `\[x\](y) \&#64;z`},
	{"See https://example.org/a_b_.", `See <https://example.org/a_b>\_.`},
	{"One ` tick and ``two ` more``", "One ` tick and ``two ` more\\`\\`"},
	{"@a@b and a@b.org@c", "`@a` `@b` and a@b.org`@c`"},
	{"# Title", `\# Title`},
	{"#12 again", "#12 again"},
	{"1. First", `1\. First`},
	{"---", `\---`},
	{"> Quote", `\> Quote`},
	{" Two\n\tlines\x1b[0m\u202e ", `Two lines\[0m`},
}

func TestPlain(t *testing.T) {
	for _, c := range plainCases {
		if got := markdown.Plain(c.text); got != c.want {
			t.Errorf("Plain(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

var noteCases = []struct{ text, want string }{
	{"Keep **bold**, `code` and [links](https://example.org/a_(b)).", "Keep **bold**, `code` and [links](https://example.org/a_(b))."},
	{"List things:\n    # list things\n    tool list", "List things:\n\n```text\n# list things\ntool list\n```"},
	{"Wrapped\n  text", "Wrapped\ntext"},
	{"Run\n```sh\n# it\ntool @x <y>\n```\nonce.", "Run\n\n```sh\n# it\ntool @x <y>\n```\n\nonce."},
	{"Run\n~~~\n```\nnever closed", "Run\n\n``````text\n```\nnever closed\n``````"},
	{"## Heading\ntext\n===", "\\## Heading\ntext\n\\==="},
	{"Items:\n* one\n  * # two", "Items:\n- one\n  - \\# two"},
	{"<img src=x> for @someone and \\@other", "\\<img src=x> for `@someone` and `@other`"},
	{"[x]: /target", `\[x]: /target`},
	{"[`x]: y`", "\\[`x]: y`"},
	{"[x](y): z", "[x](y): z"},
	{"1.", `1\.`},
	{"By _@someone_", "By _`@someone`_"},
	{"www.example.org@a", "www.example.org`@a`"},
	{"a &amp; b &commat;c", `a &amp; b \&commat;c`},
	{"Flags:\n| a | b |\n|---|---|\n| `x|<y>` | z |\nEnd", "Flags:\n\n```text\n| a | b |\n|---|---|\n| `x|<y>` | z |\n```\n\nEnd"},
	{"> a | b\n> -|-", "> a | b\n> \\-|-"},
}

func TestNote(t *testing.T) {
	for _, c := range noteCases {
		if got := markdown.Note(c.text); got != c.want {
			t.Errorf("Note(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestInert(t *testing.T) {
	if got, want := markdown.Inert("a\x1b\n ::error::b ##[c]"), "a\n : :error::b ## [c]"; got != want {
		t.Errorf("Inert = %q, want %q", got, want)
	}
	if got, want := markdown.InertJSON("\"\u009b##[\"\n"), `"\u009b##\u005b"`+"\n"; got != want {
		t.Errorf("InertJSON = %q, want %q", got, want)
	}
}
