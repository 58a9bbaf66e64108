package changelog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/text/markdown"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// drawEntry makes texts that look like citations and that end in the words before a mention.
func drawEntry(random *rand.Rand, n int) changelog.Entry {
	entry := changelog.Entry{
		Text: pick(random, "", "", "", "lid: ", "#7 ", "(#7) ") + fmt.Sprintf("Part %c", 'A'+n) +
			pick(random, "", "", " for #8", " step #8", " (#8)", ". #8", " (backport #8)", " to log in", " by `@ann` in", " `#8`",
				" [#8](https://x.test/other/lib/pull/8)", " <https://x.test/o/r/pull/8>", " !8", " abc1234", " (half") +
			pick(random, "", ".", ".", "?", ":\n- one for #9\n- two", ".\n\nMore (#9).", ".\n\n```text\n(#9)\n```"),
		Kind: pick(random, changelog.Kinds()...), Area: pick(random, "", changelog.General, "AWS"),
		Breaking: random.IntN(5) == 0,
	}
	if entry.Breaking {
		entry.Migration = pick(random, "", "Use the dial. #9")
	}
	number := 100 + 10*n
	entry.Refs = pick(random,
		changelog.Refs{PRs: []int{number}}, changelog.Refs{PRs: []int{number, number + 1}},
		changelog.Refs{PRs: []int{number}, Backports: []int{number + 1, number + 2}},
		changelog.Refs{Commits: []string{fmt.Sprint(pick(random, "1234", "abcd"), number, strings.Repeat("0", 33))}})
	return entry
}

// drawFile returns a changelog whose entries cite in one style, and whether its headings can tell every kind.
func drawFile(random *rand.Rand, release changelog.Release) (text string, hasKinds bool) {
	sigil, page := "#", "/pull/"
	if release.Forge == "gitlab" {
		sigil, page = "!", "/-/merge_requests/"
	}
	form := pick(random, "", "Old. N", "Old N", "Old (N)", "Old (L).", "Old. L", "Old [N]", "L Old.", "N: Old", "**fan:** old (L)")
	if form == "" {
		return "", true
	}
	heading, tag := pick(random, "### Fixed\n\n", "### Fixed\n\n", "BUG FIXES:\n\n", "### General\n\n", ""), ""
	if heading == "" {
		tag = pick(random, "", "[BUGFIX] ")
	}
	text = pick(random, "", "## Unreleased\n\n") + "## 1.1.0 - 2024-01-02\n\n" + heading
	for n := range 1 + random.IntN(5) {
		label := fmt.Sprint(sigil, n+1)
		text += "- " + tag + strings.NewReplacer("N", label, "L", fmt.Sprint("[", label, "](https://x.test/o/r", page, n+1, ")")).Replace(form) + "\n"
	}
	return text, strings.HasPrefix(heading, "### Fixed")
}

func describe(entries []changelog.Entry, withKinds bool) (lines []string) {
	for _, e := range entries {
		line := fmt.Sprintf("%v backports %v commits %.7s breaking %v", e.PRs, e.Backports, e.Commits, e.Breaking)
		if withKinds {
			line += " " + string(e.Kind)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		release := changelog.Release{
			Version: pick(random, "", "2.0.0"), Date: "2024-03-04", PreviousTag: "v1.1.0",
			RepositoryURL: "https://x.test/o/r", Forge: pick(random, "", "", "gitlab"),
		}
		for n := range 1 + random.IntN(8) {
			release.Entries = append(release.Entries, drawEntry(random, n))
		}
		before, hasKinds := drawFile(random, release)
		updated, err := parse(t, before).Update([]changelog.Release{release}, changelog.UpdateOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, before)
		}
		after := string(updated.Document.Bytes())
		notes, _ := parse(t, after).In(release.RepositoryURL, release.Forge).Find("", release.Version)
		if got, want := describe(notes.Release.Entries, hasKinds), describe(release.Entries, hasKinds); !slices.Equal(got, want) {
			t.Fatalf("seed %d: read %q, wrote %q\n%s", seed, got, want, after)
		}
		if again := update(t, after, changelog.UpdateOptions{}, release); again != after {
			t.Fatalf("seed %d: a second update gave\n%s", seed, again)
		}
	}
}

func FuzzTitleReadsBack(f *testing.F) {
	f.Add("Prepare for #20", uint64(1))
	f.Add("[x](#1) `(#2)`", uint64(2))
	f.Fuzz(func(t *testing.T, title string, seed uint64) {
		release := changelog.Release{Version: "2.0.0", RepositoryURL: "https://x.test/o/r"}
		release.Entries = []changelog.Entry{{Text: markdown.Plain(title), Refs: changelog.Refs{PRs: []int{77}}}}
		if release.Entries[0].Text == "" || len(title) > 1000 {
			return
		}
		before, _ := drawFile(rand.New(rand.NewPCG(seed, 0)), release)
		after := update(t, before, changelog.UpdateOptions{}, release)
		notes, _ := parse(t, after).In(release.RepositoryURL, "").Find("", "2.0.0")
		if len(notes.Items) != 1 || !slices.Equal(notes.Items[0].PRs, []int{77}) {
			t.Fatalf("read %+v from\n%s", notes.Release.Entries, after)
		}
	})
}
