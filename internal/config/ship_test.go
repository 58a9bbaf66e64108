package config

import (
	"strings"
	"testing"
	"time"
)

func TestAge(t *testing.T) {
	const day = 24 * time.Hour
	for age, want := range map[Age]time.Duration{"12h": day / 2, "30d": 30 * day, "30 Days": 30 * day, "2w": 14 * day, "1y": 365 * day, "99999y": 36500 * day} {
		if got, err := age.Duration(); got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", age, got, err, want)
		}
	}
	for _, age := range []Age{"", "30", "1m", "-1d", "1.5d"} {
		if age.Validate() == nil {
			t.Errorf("%q was accepted", age)
		}
	}
}

func TestSnippetCannotReadTheEnvironment(t *testing.T) {
	_, err := Parse("config", []byte("announce:\n  snippet: '{{env \"GH_TOKEN\"}}'\n"))
	if err == nil || !strings.Contains(err.Error(), "config:2:") || !strings.Contains(err.Error(), `"env" not defined`) {
		t.Errorf("got %v", err)
	}
}
