package git

import "testing"

func TestTokenTakesThePlaceOfAJobsOwn(t *testing.T) {
	token := Token{Server: "https://gitlab.example.org", Secret: "secret"}
	for address, want := range map[string]string{
		"https://gitlab-ci-token:job@gitlab.example.org/a/b.git": "https://relnotes@gitlab.example.org/a/b.git",
		"https://gitlab-ci-token:job@other.example.org/a/b.git":  "",
		"http://gitlab-ci-token:job@gitlab.example.org/a/b.git":  "",
		"https://deploy:own@gitlab.example.org/a/b.git":          "",
		"git@gitlab.example.org:a/b.git":                         "",
	} {
		if got := token.inPlaceOfJobToken(address); got != want {
			t.Errorf("%s gives %q, want %q", address, got, want)
		}
	}
}
