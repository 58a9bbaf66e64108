package spelling_test

import (
	"testing"

	"github.com/relnotes/relnotes/internal/text/spelling"
)

func TestSpell(t *testing.T) {
	for name, want := range map[string]string{
		"gce": "GCE", "gcp": "GCP", "ovhcloud": "OVHcloud", "cluster-api": "Cluster API", "alicloud": "Alibaba Cloud",
		"addon-resizer": "Addon Resizer", "aws_dns": "AWS DNS", "éclair": "Éclair", "@tools/cli": "@tools/cli",
	} {
		if got := spelling.Spell(name); got != want {
			t.Errorf("Spell(%q) = %q, want %q", name, got, want)
		}
	}
}
