package lint

import (
	"slices"
	"strconv"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/history"
	"github.com/relnotes/relnotes/internal/lazyre"
)

var (
	anyNumber = lazyre.New(`(?:#|GH-|/pull/|/issues/)(\d{1,9})\b`)
	closed    = lazyre.New(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|supersedes)\b:? +\S*?(?:#|/pull/|/issues/)(\d{1,9})\b`)
	// background is a number that a sentence speaks of, as in "a regression from #12".
	background = lazyre.New(`(?i)(@[\w\[\]-]+ )?\b(?:in|of|by|from|to|on|with|for|see|since|after|before|like|revert\w*|undo\w*|fix(?:e[sd])?|close[sd]?|issue)` +
		`(?: PR| pull request)?:? [(\[]*(?:\\?#|GH-|<?https?://\S+?/(?:pull|issues)/)(\d{1,9})\b`)
)

// credited returns the numbers that an entry gives as its source.
func credited(item changelog.Item) []int {
	numbers := slices.Clone(item.PRs)
	for _, match := range background().FindAllStringSubmatch(item.Markdown, -1) {
		if number, _ := strconv.Atoi(match[2]); match[1] == "" { // "by @author in #12" is a credit
			numbers = slices.DeleteFunc(numbers, func(other int) bool { return other == number })
		}
	}
	return numbers
}

func numbersIn(text string) []int { return captured(anyNumber().FindAllStringSubmatch(text, -1)) }

// numbersNamedBy returns the numbers in a change's subjects, and those that it closes.
func numbersNamedBy(change *history.Change) []int {
	numbers := append(numbersIn(change.Title), captured(closed().FindAllStringSubmatch(change.Body, -1))...)
	for _, commit := range change.Messages() {
		numbers = slices.Concat(numbers, numbersIn(commit.Subject), captured(closed().FindAllStringSubmatch(commit.Body, -1)))
	}
	for _, issue := range change.Closes {
		numbers = append(numbers, issue.Number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func captured(matches [][]string) (numbers []int) {
	for _, match := range matches {
		number, _ := strconv.Atoi(match[1]) // nine digits at most
		numbers = append(numbers, number)
	}
	return numbers
}
