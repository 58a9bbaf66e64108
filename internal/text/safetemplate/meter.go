package safetemplate

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"text/template"
)

// maxVerbs bounds printf, each of whose verbs can repeat an argument or pad to a million columns.
const maxVerbs = 32

var errString = fmt.Errorf("the template built a string of over %d MiB; look for an endless loop or recursion",
	MaxString>>20)

// metered returns funcs and the built-in functions that can grow a string, with
// what they read and build counted: a loop can double a string without ever writing it.
func (t *Template) metered(funcs template.FuncMap) template.FuncMap {
	all := template.FuncMap{
		"print": fmt.Sprint, "println": fmt.Sprintln, "printf": printf,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	}
	maps.Copy(all, funcs)
	for name, function := range all {
		all[name] = t.meter(reflect.ValueOf(function))
	}
	all[stepFunc] = func() (string, error) {
		if t.steps++; t.steps > MaxSteps {
			t.stopped = errSteps
		} else if t.running.Err() != nil {
			t.stopped = errTime
		}
		return "", t.stopped
	}
	return all
}

// meter panics to fail a call, which text/template turns into the execution's error.
func (t *Template) meter(function reflect.Value) any {
	call := function.Call
	if function.Type().IsVariadic() {
		call = function.CallSlice
	}
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		size := stringBytes(args...)
		if size > MaxString {
			panic(errString)
		}
		if t.input += size; t.input > MaxInput {
			panic(errInput)
		}
		results := call(args)
		if err := t.spend(stringBytes(results...)); err != nil {
			panic(err)
		}
		return results
	}).Interface()
}

func stringBytes(values ...reflect.Value) (total int) {
	for _, value := range values {
		switch value.Kind() {
		case reflect.String:
			total += value.Len()
		case reflect.Interface:
			total += stringBytes(value.Elem())
		case reflect.Slice:
			for i := range value.Len() {
				total += stringBytes(value.Index(i))
			}
		}
	}
	return total
}

func printf(format string, args ...any) (string, error) {
	if strings.Count(format, "%") > maxVerbs {
		return "", fmt.Errorf("the format has over %d verbs; split it", maxVerbs)
	}
	return fmt.Sprintf(format, args...), nil
}

func (t *Template) spend(bytes int) error {
	if t.output += bytes; t.output > MaxOutput {
		return errOutput
	}
	return nil
}
