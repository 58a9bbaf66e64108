package config

import (
	"reflect"
	"slices"

	"github.com/relnotes/relnotes/changelog"
	"github.com/relnotes/relnotes/internal/base/sliceutil"
)

// Over returns the config with each key that it leaves out taken from base, which holds what other tools'
// settings say. An empty list counts as set. A label keeps the kind that the config gives it.
func (c Config) Over(base Config) Config {
	var placed []string
	for _, kind := range changelog.Kinds() {
		placed = append(placed, *c.Labels.Of(kind)...)
	}
	for _, kind := range changelog.Kinds() {
		labels := base.Labels.Of(kind)
		*labels = slices.DeleteFunc(slices.Clone(*labels),
			func(label string) bool { return sliceutil.ContainsFold(placed, label) })
	}
	fillUnset(reflect.ValueOf(&c).Elem(), reflect.ValueOf(base))
	return c
}

func fillUnset(own, base reflect.Value) {
	switch {
	case own.IsZero():
		own.Set(base)
	case own.Kind() == reflect.Struct:
		for i := range own.NumField() {
			fillUnset(own.Field(i), base.Field(i))
		}
	}
}
