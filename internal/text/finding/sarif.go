package finding

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
)

// The part of SARIF 2.1.0 that code scanning requires.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		Level        Severity          `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
	}
	sarifFingerprints struct {
		LineHash string `json:"primaryLocationLineHash"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

func sarifOf(findings []Finding, fallback string) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name = "relnotes"
	for _, rule := range Rules() {
		description := sarifText{rule.Description}
		help := fmt.Sprintf("%s To change its severity or turn it off, set %s under lint.rules in .relnotes.yaml.",
			rule.Description, rule.Name)
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules,
			sarifRule{rule.Name, description, description, sarifText{help}})
	}
	for _, f := range findings {
		run.Results = append(run.Results, sarifResultOf(f, fallback))
	}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarifResultOf always gives a location: code scanning refuses a whole upload if one result has none.
func sarifResultOf(f Finding, fallback string) sarifResult {
	result := sarifResult{RuleID: f.Rule, Level: f.Severity, Message: sarifText{f.Message}}
	if !f.inFile() {
		result.Message.Text = f.place() + f.Message
		f = f.At(fallback, 0, 0)
	}
	if f.Line == 0 {
		// The upload would fingerprint these by their line, which they all share.
		hash := sha256.Sum256([]byte(f.Rule + f.Message))
		result.Fingerprints.LineHash = fmt.Sprintf("%x:1", hash[:8])
	}
	line, column := max(f.Line, 1), max(f.Column, 1)
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: filepath.ToSlash(f.File)}).String()
	location.Physical.Region = sarifRegion{line, column, line, column + 1}
	result.Locations = []sarifLocation{location}
	return result
}
