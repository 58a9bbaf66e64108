package changelog

import (
	"errors"
	"strings"
	"testing"
)

func parsedText(t *testing.T, text string) *Document {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRevise(t *testing.T) {
	says := func(word string) func(Item) bool {
		return func(item Item) bool { return strings.Contains(item.Text, word) }
	}
	const old = "## 1.0.0 - 2024-01-01\n\n- Start.\n"
	for name, c := range map[string]struct{ before, after string }{
		"the heading keeps its remark": {
			"## [1.0.1](u/compare/v1.0.1-rc.1...v1.0.1) - 2024-02-01 (Ember)\n\nUnlike 1.0.1 of old.\n\n" + old,
			"## [1.1.0](u/compare/v1.0.1-rc.1...v1.1.0) - 2024-03-01 (Ember)\n\nUnlike 1.0.1 of old.\n\n" + old,
		},
		"a minor release has the larger heading": {
			"## 1.0.1\n\n- A.\n\n# 1.0.0\n\n- B.\n\n## 0.9.1\n\n- C.\n",
			"# 1.1.0\n\n- A.\n\n# 1.0.0\n\n- B.\n\n## 0.9.1\n\n- C.\n",
		},
		"an entry goes with its heading and its definition": {
			"## 1.0.1\n\n### Added\n\n- A timer. [#2] [#3]\n\n### Fixed\n\n* A lid. [#3]\n\n" + old + "\n[#2]: u/2\n[#3]: u/3\n",
			"## 1.1.0\n\n### Fixed\n\n* A lid. [#3]\n\n" + old + "\n[#3]: u/3\n",
		},
		"a new line under Unreleased moves": {
			"## Unreleased\n\n### Fixed\n\n- Later.\n- A new\n  hinge.\n\n## 1.0.1\n\n### Fixed\n\n- A lid.\n\n" + old,
			"## Unreleased\n\n### Fixed\n\n- Later.\n\n## 1.1.0\n\n### Fixed\n\n- A lid.\n- A new\n  hinge.\n\n" + old,
		},
	} {
		for _, saved := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n")} {
			got, err := parsedText(t, saved.Replace(c.before)).Revise(Release{Version: "1.1.0", Date: "2024-03-01"},
				Revision{Version: "1.0.1", Redate: true, Drop: says("timer"), Take: says("new")})
			if err != nil {
				t.Errorf("%s: %v", name, err)
			} else if text := string(got.Bytes()); text != saved.Replace(c.after) {
				t.Errorf("%s:\n%q, want\n%q", name, text, saved.Replace(c.after))
			}
		}
	}
}

func TestRebase(t *testing.T) {
	const old = "## 1.0.0\n\n- Start.\n"
	for name, c := range map[string]struct{ base, cut, onto, want string }{
		"lines that are added, reworded and withdrawn": {
			"## Unreleased\n\n### Fixed\n\n- A lid.\n- A dor.\n- A fan.\n\n" + old,
			"## Unreleased\n\n## 1.1.0\n\nHot.\n\n### Fixed\n\n- A tight lid.\n- A dor. #2\n- A fan.\n\n" + old,
			"## Unreleased\n\n### Added\n\n- A timer.\n\n### Fixed\n\n- A lid.\n- A door.\n\n## 1.0.0\n\n- First.\n",
			"## Unreleased\n\n## 1.1.0\n\nHot.\n\n### Fixed\n\n- A tight lid.\n- A door.\n\n### Added\n\n- A timer.\n\n" +
				"## 1.0.0\n\n- First.\n",
		},
		"a heading that the release has taken": {
			"## 1.1.0 (Unreleased)\n\n- A lid.\n\n" + old, "## 1.1.0\n\n- A lid.\n\n" + old,
			"## 1.1.0 (Unreleased)\n\n- A fan.\n- A lid.\n\n" + old, "## 1.1.0\n\n- A lid.\n- A fan.\n\n" + old,
		},
		"a new Unreleased": {
			"# Log\n\n" + old, "# Log\n\n## 1.1.0\n\n- A lid.\n\n" + old,
			"# Log\n\n## Unreleased\n\n- A fan.\n\n" + old, "# Log\n\n## Unreleased\n\n## 1.1.0\n\n- A lid.\n- A fan.\n\n" + old,
		},
		"another release": {old, "## 1.1.0\n\n- A lid.\n\n" + old, "## 1.0.1\n\n- A lid.\n\n" + old, ""},
	} {
		got, err := parsedText(t, c.cut).Rebase(Release{Version: "1.1.0"}, parsedText(t, c.base), parsedText(t, c.onto))
		if errors.Is(err, ErrConflict) != (c.want == "") || err != nil && c.want != "" {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && string(got.Bytes()) != c.want {
			t.Errorf("%s:\n%q, want\n%q", name, got.Bytes(), c.want)
		}
	}
}
