package version

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Prerelease returns the next prerelease of a stable version in a stage such as "rc".
// It is spelled as the project's earlier ones are: 1.1.0-rc.2, 1.1.0rc2, 1.1.0-rc02 or 1.1.0.CR2.
func (s Scheme) Prerelease(of Version, stage string) Version {
	stem, count := s.newStem(stage), 0
	start, width := s.counterStyle()
	for _, r := range s {
		earlier, number, ok := r.cutCounter()
		ours := r.SameNumbers(of)
		if !ok || r.Stable() || longStage(r.Stage()) != longStage(strings.ToLower(stage)) || !ours && count > 0 {
			continue
		}
		if stem = earlier; ours {
			count = number + 1
		}
	}
	text := strings.Join(of.writtenNumbers(), ".") + stem + fmt.Sprintf("%0*d", width, max(count, start))
	if of.Build() != "" {
		text += "+" + of.Build()
	}
	return Parse(text)
}

// counterStyle returns the number that the latest run of prereleases started at, 0 or 1, and how many digits it had.
func (s Scheme) counterStyle() (start, width int) {
	start, width = 1, 1
	var last Version
	for _, r := range s {
		stem, number, ok := r.cutCounter()
		if !ok || r.Stable() || r.Marker() || r.SameNumbers(last) && r.Stage() == last.Stage() {
			continue
		}
		if last, start, width = r.Version, min(number, 1), 1; r.suffix[len(stem)] == '0' {
			width = len(r.suffix) - len(stem)
		}
	}
	return start, width
}

// Staged reports whether v is one of the steps towards a release, as alpha, beta and rc are.
// A channel such as canary or nightly runs beside them.
func (v Version) Staged() bool {
	return slices.Contains([]string{devRelease, "alpha", "beta", "rc"}, longStage(v.Stage()))
}

// cutCounter cuts a suffix of one word and a number, such as "-rc.2", into "-rc." and 2.
func (v Version) cutCounter() (stem string, number int, ok bool) {
	stem = strings.TrimRight(v.suffix, digits)
	number, err := strconv.Atoi(v.suffix[len(stem):])
	return stem, number, err == nil && len(words(stem)) > 0 && !strings.ContainsAny(stem, digits)
}

// newStem spells a stage that the project has not used, like the last one that it has.
func (s Scheme) newStem(stage string) string {
	for _, r := range slices.Backward(s) {
		stem, _, ok := r.cutCounter()
		word := strings.Trim(stem, "-._")
		switch {
		case !ok:
		case stem == word || stem == ".dev" || stem == ".post":
			return pep440Stem(stage)
		case !r.Stable():
			if word[0] <= 'Z' {
				stage = strings.ToUpper(stage[:1]) + stage[1:]
			}
			return strings.Replace(stem, word, stage, 1)
		}
	}
	return "-" + stage + "."
}

func pep440Stem(stage string) string {
	switch stage = longStage(strings.ToLower(stage)); stage {
	case "alpha", "beta":
		return stage[:1]
	case "rc", devRelease:
		return stage
	}
	return "-" + stage + "."
}

// Early reports whether v is an alpha or a development release.
func (v Version) Early() bool {
	stage := longStage(v.Stage())
	return stage == devRelease || stage == "alpha"
}
