package learn

import (
	"context"
	"testing"

	"github.com/relnotes/relnotes/internal/release"
)

func TestIfPossibleReportsAnInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := IfPossible(ctx, release.Options{}); err == nil {
		t.Error("an interrupted run passed for a success")
	}
}
