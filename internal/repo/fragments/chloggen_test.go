package fragments

import "testing"

func TestChloggenTakesTheTypesThatAProjectDeclares(t *testing.T) {
	tool, err := openChloggen("", ".chloggen/config.yaml", "change_types:\n  - key: change\n    heading: 🔧 Changes 🔧\n")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := tool.parse("a.yaml", "change_type: change\nnote: Cool slowly\n"); err != nil || got.Section != "Changes" {
		t.Errorf("got %+v, %v", got, err)
	}
}
