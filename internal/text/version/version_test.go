package version

import (
	"cmp"
	"strings"
	"testing"
	"time"
)

func TestOrder(t *testing.T) {
	for _, list := range []string{
		"0.9.0 0.10.0 1.0.0-alpha 1.0.0-alpha.1 1.0.0-beta.2 1.0.0-dev.1 1.0.0-rc2 1.0.0-rc.9 1.0.0-RC10 1.0.0 1.0.1 1.0.1-hotfix.1 1.1",
		"1.0.dev2 1.0a1.dev1 1.0a1 1.0a1.post1 1.0b2 1.0c1 1.0rc2 1.0 1.0+local.2 1.0+local.10 1.0.post1.dev1 1.0.post1 1.1.dev0",
		"4.0.0.Alpha8 4.0.0.Beta1 4.0.0.M1 4.0.0.CR1 4.0.0.Final 4.0.0.SP1 4.0.0.1.Final 4.0.1.RELEASE",
		"3.2 3.2a 3.2b 3.2w 3.3-rc 3.3",
		"1.2.0.9 1.2.0.10 1.2.1",
		"2024.01.05 2024.01.05-1 2024.01.05.232734 2024.1.20 2024.10.01",
	} {
		ascending := strings.Fields(list)
		for i, a := range ascending {
			for j, b := range ascending {
				_, ours, _ := SplitTag(a)
				_, theirs, _ := SplitTag(b)
				if got := cmp.Compare(ours.Order(theirs), 0); got != cmp.Compare(i, j) {
					t.Errorf("%s against %s is %d", a, b, got)
				}
			}
		}
	}
}

func TestSplitTag(t *testing.T) {
	for tag, want := range map[string]string{
		"v.1.1.0":            "v. 1.1.0 stable",
		"v2.1.0-stable":      "v 2.1.0-stable stable",
		"v7.0.4.1":           "v 7.0.4.1 stable",
		"kiln-4.1.9.Final":   "kiln- 4.1.9.Final stable",
		"0.2.0.post1":        " 0.2.0.post1 stable",
		"0.2.0.post1.dev3":   " 0.2.0.post1.dev3 pre",
		"v7.1.0.beta1":       "v 7.1.0.beta1 pre",
		"v7.1.0.rc2.1":       "v 7.1.0.rc2.1 pre",
		"R_2_6_4":            "R_ 2.6.4 stable",
		"kiln-8_5_0":         "kiln- 8.5.0 stable",
		"REL_16_0_BETA1":     "REL_ 16.0_BETA1 pre",
		"Kiln_1_1_1w":        "Kiln_ 1.1.1w stable",
		"s3_1.2.3":           "s3_ 1.2.3 stable",
		"v1.28.2-rc1+k3s1":   "v 1.28.2-rc1+k3s1 pre",
		"2024-01-05.2":       "loose  2024.01.05.2 stable",
		"nightly-2024-01-05": "loose nightly- 2024.01.05 stable",
		"v42":                "loose v 42 stable",
		"v1.2.x":             "",
		"v1.2.3.bak":         "",
		"1.2.3.4.5":          "",
		"build-77":           "",
	} {
		got := ""
		prefix, v, ok := SplitTag(tag)
		if !ok {
			if prefix, v, ok = SplitLooseTag(tag); ok {
				got = "loose "
			}
		}
		if ok {
			got += prefix + " " + v.Text + map[bool]string{true: " stable", false: " pre"}[v.Stable()]
		}
		if got != want || ok && prefix+v.InTag(v.Text) != tag {
			t.Errorf("%s: got %q, spelled %s", tag, got, v.InTag(v.Text))
		}
	}
}

// schemeOf reads "VERSION" or "VERSION@DATE", lowest first.
func schemeOf(list string) (s Scheme) {
	for field := range strings.FieldsSeq(list) {
		text, day, _ := strings.Cut(field, "@")
		date, _ := time.Parse(time.DateOnly, day)
		s = append(s, Release{Parse(text), date})
	}
	return s
}

func TestNext(t *testing.T) {
	today := time.Date(2025, 3, 7, 0, 0, 0, 0, time.UTC)
	for list, want := range map[string]string{ // after the last release: patch, minor, major
		"1.2.3":                                  "1.2.4 1.3.0 2.0.0",
		"1.1 1.2 1.2.1":                          "1.2.2 1.3 2.0",
		"1.2":                                    "1.2.1 1.3 2.0",
		"1.04 1.05":                              "1.05.1 1.06 2.00",
		"41 42":                                  "43 43 43",
		"7.0.4 7.0.4.1":                          "7.0.5 7.1.0 8.0.0",
		"1.0.1 1.2.0.1":                          "1.2.0.2 1.3.0.0 2.0.0.0",
		"0.2.0 0.2.0.post1":                      "0.2.1 0.3.0 1.0.0",
		"4.1.9.Final":                            "4.1.10.Final 4.2.0.Final 5.0.0.Final",
		"1.3.1+dist1 1.3.2+dist1 1.3.2+dist2":    "1.3.3+dist1 1.4.0+dist1 2.0.0+dist1",
		"1.1.0+9 1.2.0+10":                       "1.2.1+11 1.3.0+11 2.0.0+11",
		"1.0.0+build.6 1.0.0+build.7":            "1.0.1+build.8 1.1.0+build.8 2.0.0+build.8",
		"1.2.0 1.2.0+1":                          "1.2.1 1.3.0 2.0.0",
		"1.2.0+20240105":                         "1.2.1 1.3.0 2.0.0",
		"1.3.1+abc 1.3.2+def":                    "1.3.3 1.4.0 2.0.0",
		"2024.08.06 2024.12.23":                  "2025.03.07 2025.03.07 2025.03.07",
		"2025.2.19@2025-02-19 2025.3.7":          "2025.3.7.1 2025.3.7.1 2025.3.7.1",
		"20241201":                               "20250307 20250307 20250307",
		"2025.1.0@2025-01-03 2025.2.0 2025.2.4":  "2025.3.0 2025.3.0 2025.3.0",
		"2025.02.0 2025.03.0":                    "2025.03.1 2025.03.1 2025.03.1",
		"24.04@2024-04-25 24.10@2024-10-10":      "25.03 25.03 25.03",
		"24.1.0@2024-08-03 24.2.0@2024-09-01":    "25.1.0 25.1.0 25.1.0",
		"24.0@2024-02-03 25.0@2025-01-26 25.0.1": "25.0.2 25.1 25.1",
		"23.0.0@2022-11-01 24.0.0@2024-05-01":    "24.0.1 24.1.0 25.0.0", // one match is chance
		"1.4.0@2023-11-01 24.0.0@2024-05-01":     "25.0.0 25.0.0 25.0.0",
	} {
		s := schemeOf(list)
		var got []string
		for _, part := range []Part{Patch, Minor, Major} {
			got = append(got, s.Next(s[len(s)-1].Version, part, today).Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after %s: got %v, want %s", list, got, want)
		}
	}
	if s := schemeOf("2024.11.0 2024.11.1 2024.12.0"); s.Next(s[1].Version, Patch, today).Text != "2024.11.2" {
		t.Error("an old release branch left its line")
	}
}

func TestPrerelease(t *testing.T) {
	for _, test := range []struct{ earlier, stage, want string }{
		{"1.0.0", "rc", "1.1.0-rc.1"},
		{"1.0.0-rc4 1.0.0", "rc", "1.1.0-rc1"},
		{"1.0.0-rc4 1.0.0", "beta", "1.1.0-beta1"},
		{"1.1.0-rc.0 1.1.0-rc.9 2.0.0-rc1", "rc", "1.1.0-rc.10"},
		{"1.0.0rc1 1.0.0", "rc", "1.1.0rc1"},
		{"1.0.0rc1 1.0.0", "beta", "1.1.0b1"},
		{"1.0.0rc1 1.0.0", "dev", "1.1.0.dev1"},
		{"1.0.0 1.1.0.dev0", "rc", "1.1.0rc1"},
		{"1.1.0a2", "alpha", "1.1.0a3"},
		{"1.0.0-rc.0 1.0.0-rc.1 1.0.0", "rc", "1.1.0-rc.0"},
		{"0.9.0-rc.0 1.0.0-rc.1 1.0.0", "rc", "1.1.0-rc.1"},
		{"1.1.0-rc01 1.1.0-rc02", "rc", "1.1.0-rc03"},
		{"1.1.0-alpha01 1.1.0-alpha10", "beta", "1.1.0-beta01"},
		{"1.0.0.beta1 1.0.0", "rc", "1.1.0.rc1"},
		{"1.1.0.CR1", "rc", "1.1.0.CR2"},
		{"1.0.0.CR1", "beta", "1.1.0.Beta1"},
	} {
		if got := schemeOf(test.earlier).Prerelease(Parse("1.1.0"), test.stage).Text; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
	if got := schemeOf("1.0.0.Final 1.1.0.CR1").Final(Parse("1.1.0.CR1")).Text; got != "1.1.0.Final" {
		t.Errorf("got %s", got)
	}
}

func FuzzSplitTag(f *testing.F) {
	for _, form := range []string{"v1.2.3", "@scope/app@1.2.3-next.0", "0.14.0rc1", "v1.2.3+build.5", "2024.01.05", "R_2_6_4"} {
		f.Add(form, "v1.0.0-rc.1")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		prefix, ours, ok := SplitTag(a)
		if !ok {
			return
		}
		if prefix+ours.InTag(ours.Text) != a {
			t.Errorf("%q splits into %q and %q", a, prefix, ours.Text)
		}
		_, theirs, ok := SplitTag(b)
		if ok && ours.Order(theirs) != -theirs.Order(ours) {
			t.Errorf("%q and %q have no order", a, b)
		}
		scheme := Scheme{{Version: ours}}
		next := scheme.Next(ours, Patch, time.Date(2025, 3, 7, 0, 0, 0, 0, time.UTC))
		if next.Compare(ours) <= 0 || !scheme.Prerelease(next, "rc").LeadsTo(next) {
			t.Errorf("%q follows %q", next.Text, a)
		}
	})
}
