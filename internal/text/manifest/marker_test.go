package manifest

import (
	"strings"
	"testing"
)

func texts(values []Value) string {
	var all []string
	for _, value := range values {
		all = append(all, value.Text)
	}
	return strings.Join(all, " ")
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"kiln-1.2.3-linux v4 int32 go1.22":     "1.2.3 4 1.22",
		"1.3.0-SNAPSHOT 1.0.0+dev 2.0.0rc1":    "1.3.0-SNAPSHOT 1.0.0+dev 2.0.0rc1",
		"1.0.0+5 0x010A00 2024-01-31 0.0.0-x.": "1.0.0 5 0x010A00 2024-01-31 0.0.0-x",
		"1.0.0-oven.1 1.0.0-oven.12":           "1.0.0-oven.1 1.0.0 12",
	} {
		if got := texts(Numbers([]byte(text), "1.0.0-oven.1")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMarks(t *testing.T) {
	for text, want := range map[string]string{
		"go 1.22.1, kiln 1.0.0 and Kiln-1.0.0-blue @version": "1.0.0 1.0.0",
		"3.1.0 @start-version 0.9.0 @end\n4.1.0":             "0.9.0",
		"@start-version\n0.9.0\n@end\n4.1.0":                 "0.9.0",
		"int32 minor = 9 @minor":                             "9",
		"1.0.0, 2024-01-31 @version-date":                    "1.0.0 2024-01-31",
	} {
		var values []Value
		for _, mark := range Marks([]byte(strings.ReplaceAll(text, "@", ReleasePleaseMarker)), "1.0.0") {
			values = append(values, mark.Value)
		}
		if got := texts(values); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

const sampleXML = `<project xmlns="x"><parent><version>9.0</version></parent>
  <group><Version> 1.0.0 </Version><item version="2.0.0"/></group></project>`

func TestQueryOtherSyntaxes(t *testing.T) {
	for _, c := range [][4]string{
		{"a.xml", sampleXML, pomVersion, "9.0"},
		{"a.props", "\ufeff" + sampleXML, "//group/*[local-name()='Version']", "1.0.0"},
		{"a.xml", sampleXML, "//item/@version", "2.0.0"},
		{"a.yaml", "v: 1.0\n---\nv: 2.0\n---\n", "$.v", "1.0 2.0"},
	} {
		values, err := Query(c[0], []byte(c[1]), c[2])
		if got := texts(values); err != nil || got != c[3] {
			t.Errorf("%s: got %q, %v; want %q", c[2], got, err, c[3])
		}
	}
}

func TestMatchesNames(t *testing.T) {
	for globs, want := range map[string]bool{
		"@k/*": true, "@k/* !@k/fan": false, "@k/!(fan)": false, "@k/!(lid|oven)": true, "@k/@(lid|fan)": true, "fan": false,
	} {
		if MatchesNames(strings.Fields(globs), "@k/fan") != want {
			t.Errorf("%s: want %v", globs, want)
		}
	}
}

func FuzzValues(f *testing.F) {
	f.Add([]byte(sampleXML + ReleasePleaseMarker + "start-version 1.0.0-rc.1 " + ReleasePleaseMarker + "end"))
	f.Fuzz(func(t *testing.T, data []byte) {
		values, _ := Query("a.xml", data, "//*") // most input is no XML
		for _, mark := range Marks(data, "1.0.0-oven.1") {
			values = append(values, mark.Value)
		}
		for _, v := range append(values, Numbers(data)...) {
			if v.replaceable() && string(data[v.start:v.end]) != v.Text {
				t.Errorf("%q is said to be where %q is", v.Text, data[v.start:v.end])
			}
		}
	})
}
