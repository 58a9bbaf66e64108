package safetemplate

import (
	"errors"
	"strings"
	"testing"
	"text/template"
)

func parsed(t *testing.T, text string) *Template {
	t.Helper()
	result, err := Parse(template.FuncMap{"trim": strings.TrimSpace}, Source{"t", text})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestLimits(t *testing.T) {
	const long = `{{$a := printf "%999999s" ""}}`
	for text, want := range map[string]error{
		`{{range 999999999}}{{end}}`:                      errSteps,
		long + `{{range 100}}{{$a}}{{end}}`:               errOutput,
		long + `{{range 9}}{{$a = print $a $a}}{{end}}`:   errString,
		long + `{{range 400000}}{{$b := trim $a}}{{end}}`: errInput,
	} {
		if _, err := parsed(t, text).Execute(nil); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestAnExecutionEndsWhenItsTimeIsUp(t *testing.T) {
	loop := parsed(t, `{{range 3}}{{trim " a "}}{{end}}`)
	loop.timeout = 0
	if _, err := loop.Execute(nil); !errors.Is(err, errTime) {
		t.Errorf("got %v", err)
	}
	loop.timeout = MaxTime
	if got, err := loop.Execute(nil); got != "aaa" || err != nil {
		t.Errorf("the next execution gave %q, %v", got, err)
	}
}
