// Package templates holds the built-in Go templates for release notes. Copy one
// as the start of your own; package render says what a template can use.
package templates

import "embed"

// FS has one "LAYOUT.tmpl" for each layout, and "parts.tmpl" with the pieces
// that every template, built in or not, may call.
//
//go:embed *.tmpl
var FS embed.FS
