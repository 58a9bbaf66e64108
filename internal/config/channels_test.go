package config

import "testing"

func TestTheMostExactNameGivesTheChannel(t *testing.T) {
	channels := Channels{"next": "beta", "*": "dev", "release/*": "rc", "release/1.*": "alpha", "main": ""}
	for branch, want := range map[string]string{
		"next": "beta", "topic": "dev", "release/2.0": "rc", "release/1.4": "alpha", "main": "", "a/b": "",
	} {
		if got := channels.Of(branch); got != want {
			t.Errorf("%s has the channel %q, want %q", branch, got, want)
		}
	}
}
