// Package safetemplate runs text/template sources that come from a repository.
// They see only their data, and one that runs away ends in an error.
package safetemplate

import (
	"context"
	"fmt"
	"strings"
	"text/template"
	"text/template/parse"
	"time"
)

// Limits of one execution.
const (
	MaxSteps  = 500_000  // loop turns and template calls
	MaxOutput = 64 << 20 // bytes written, or built by functions
	MaxString = 4 << 20  // bytes that go into one call of a function
	MaxInput  = 64 << 20 // bytes that go into all calls
	// MaxTime stops what can't be counted, such as comparisons of long strings.
	MaxTime = 10 * time.Second
)

const stepFunc = "_step"

var (
	errSteps  = fmt.Errorf("the template took over %d steps; look for an endless loop or recursion", MaxSteps)
	errOutput = fmt.Errorf("the template made over %d MiB of text; look for an endless loop or recursion",
		MaxOutput>>20)
	errInput = fmt.Errorf("the template's functions read over %d MiB of text; look for an endless loop or recursion",
		MaxInput>>20)
	errTime = fmt.Errorf("the template ran for over %v; look for an endless loop or recursion", MaxTime)
)

// Source is a template's text and the name that errors give it.
type Source struct{ Name, Text string }

// Template is not safe for concurrent use.
type Template struct {
	main                 *template.Template
	timeout              time.Duration
	steps, input, output int
	// running ends when the execution's time is up, and stopped is the limit that a step met.
	running context.Context
	stopped error
}

// Parse reads the sources in order. Later ones may use and redefine what
// earlier ones define, and the last is the one that Execute runs.
func Parse(funcs template.FuncMap, sources ...Source) (*Template, error) {
	t := &Template{timeout: MaxTime}
	set := template.New("").Option("missingkey=error").Funcs(t.metered(funcs))
	for _, source := range sources {
		var err error
		if t.main, err = set.New(source.Name).Parse(source.Text); err != nil {
			return nil, err
		}
	}
	step, err := template.New("").Funcs(t.metered(nil)).Parse("{{" + stepFunc + "}}")
	if err != nil {
		return nil, err
	}
	for _, defined := range set.Templates() {
		countSteps(defined.Root, step.Root.Nodes[0], true)
	}
	return t, nil
}

// Execute runs the template on data.
func (t *Template) Execute(data any) (string, error) {
	running, cancel := context.WithTimeout(context.Background(), t.timeout)
	defer cancel()
	t.steps, t.input, t.output, t.running, t.stopped = 0, 0, 0, running, nil
	out := &output{template: t}
	if err := t.main.Execute(out, data); err != nil {
		if t.stopped != nil { // text/template would name the step function, which the user never wrote
			err = fmt.Errorf("%s: %w", t.main.Name(), t.stopped)
		}
		return "", err
	}
	return out.text.String(), nil
}

// countSteps puts step at the head of everything that can repeat.
func countSteps(list *parse.ListNode, step parse.Node, repeats bool) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		default:
			continue
		}
		countSteps(branch.List, step, branch.NodeType == parse.NodeRange)
		countSteps(branch.ElseList, step, false)
	}
	if repeats {
		list.Nodes = append([]parse.Node{step}, list.Nodes...)
	}
}

type output struct {
	template *Template
	text     strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	if err := o.template.spend(len(data)); err != nil {
		return 0, err
	}
	return o.text.Write(data)
}
