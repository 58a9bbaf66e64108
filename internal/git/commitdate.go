package git

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// CommitDate returns when a commit was made.
func (o *Objects) CommitDate(commit string) (time.Time, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, data, err := o.read(commit, "commit")
	if err != nil {
		return time.Time{}, err
	}
	_, rest, _ := strings.Cut(string(data), "\ncommitter ")
	line, _, _ := strings.Cut(rest, "\n")
	stamp, _, _ := strings.Cut(line[strings.LastIndex(line, "> ")+1:], " +")
	stamp, _, _ = strings.Cut(stamp, " -")
	seconds, err := strconv.ParseInt(strings.TrimSpace(stamp), 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("commit %s has no date: %w", commit, err)
	}
	return time.Unix(seconds, 0), nil
}
