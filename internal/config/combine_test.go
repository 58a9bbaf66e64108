package config_test

import (
	"reflect"
	"testing"

	"github.com/relnotes/relnotes/internal/config"
)

func TestSettingsCombineKeyByKey(t *testing.T) {
	const other = "{labels: {added: [new, ui]}, skip: {labels: embargoed, authors: bot}}"
	parse := func(text string) config.Config {
		settings, err := config.Parse("config", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return settings
	}
	for own, want := range map[string]string{
		"":                         other,
		"layout: flat":             "{layout: flat, " + other[1:],
		"skip: {types: chore}":     "{labels: {added: [new, ui]}, skip: {labels: embargoed, authors: bot, types: chore}}",
		"skip: {labels: internal}": "{labels: {added: [new, ui]}, skip: {labels: internal, authors: bot}}",
		"skip: {labels: []}":       "{labels: {added: [new, ui]}, skip: {labels: [], authors: bot}}",
		"labels: {fixed: UI}":      "{labels: {added: new, fixed: UI}, skip: {labels: embargoed, authors: bot}}",
	} {
		base := parse(other)
		if got := parse(own).Over(base); !reflect.DeepEqual(got, parse(want)) || !reflect.DeepEqual(base, parse(other)) {
			t.Errorf("%q: got %+v, want %s", own, got, want)
		}
	}
}
