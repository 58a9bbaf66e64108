package fragments

import "testing"

func TestScrivRenoAndKnope(t *testing.T) {
	const knope = "[package]\nextra_changelog_sections = [{ name = \"Security\", types = [\"safety\"] }]\n"
	const reno = "prelude: >\n  Hot.\nfixes:\n  - |\n    Close ``lid``.\nfeatures: [Add fans.]\n"
	for name, c := range map[string]struct {
		settings, fragments files
		want                string
	}{
		"scriv in its own folder": {files{"setup.cfg": "[scriv]\nfragment_directory = news\n[other]\n"},
			files{"news/lid.rst": ".. A hint.\n..\n.. Added\n.. -----\n\nFixed\n-----\n\n- Close ``lid``.\n"}, "#1 # Fixed\n\n- Close `lid`. []"},
		"scriv in a file that towncrier may use": {files{"pyproject.toml": "[tool.scriv]\nfragment_directory = 'news'\n"},
			files{"news/door.md": "- Shut the door.\n"}, "#1 - Shut the door. []"},
		"scriv without settings": {files{"a.c": ""},
			files{"changelog.d/20240102_0900_ada.md": "- A.", "changelog.d/12.bugfix.md": "B."}, "#1 - A. []"},
		"reno": {files{"a.c": ""}, files{"releasenotes/notes/lid-0a1b.yaml": reno},
			"#1 Add fans. [features New Features]; #1 Close `lid`. [fixes Bug Fixes]; #1 Hot. [prelude Prelude]"},
		"reno with its own sections": {files{"reno.yaml": "sections:\n  - [api, API Changes, 2]\n"},
			files{"releasenotes/notes/2.0/lid.yaml": "api: [A.]"}, "#1 A. [api API Changes]"},
		"another tool's notes": {files{"a.c": ""}, files{"releasenotes/notes/a.yaml": "kind: feature\nissue: [12]\nsteps: [{title: A}]"}, ""},
		"Knope's only package": {files{"knope.toml": knope}, files{".changeset/a.md": "---\ndefault: major\n---\n# A"}, "#1 # A [major breaking]"},
		"Knope's own type":     {files{"knope.toml": knope}, files{".changeset/a.md": "---\noven: safety\n---\nA."}, "#1 A. [safety Security patch]"},
	} {
		if set, err := read(t, Query{}, c.settings, c.fragments); err != nil || summary(set) != c.want {
			t.Errorf("%s: got %q, %v", name, summary(set), err)
		}
	}
	if _, err := read(t, Query{}, files{"a.c": ""}, files{"releasenotes/notes/a.yaml": "- Add fans."}); err == nil {
		t.Error("a note with no sections passed")
	}
}

func FuzzScrivRenoAndKnope(f *testing.F) {
	f.Add("[tool.scriv]\nfragment_directory = 'a'\n", "Fixed\n-----\n\n- A.\n")
	f.Add("sections: [[a, B]]", "a: [b]\nc: d\n")
	f.Add("[packages.a]\n", "---\na: b\n---\n# C")
	f.Fuzz(func(t *testing.T, settings, text string) {
		for _, open := range []opener{openScriv, openReno, openKnope} {
			if found, err := open(".", "settings", settings); err == nil && found != nil {
				if _, err := found.parse("a.rst", text); err != nil && err.Error() == "" {
					t.Error("an error says nothing")
				}
			}
		}
	})
}
