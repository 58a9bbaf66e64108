package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/relnotes/relnotes/internal/testing/testrepo"
)

func TestFeedHasWhatTheWalkSelects(t *testing.T) {
	const size = 150
	start, random := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(1, 2))
	dateOf := func(n int) time.Time { return start.Add(time.Duration(n/4) * time.Hour) } // neighbours share one
	source := testrepo.New(t, t.TempDir())
	bulk, parents := source.Bulk(), map[int][]int{}
	for n := 1; n <= size; n++ {
		if n > 1 {
			parents[n] = []int{max(1, n-1-random.IntN(5))}
		}
		if other := 1 + random.IntN(n); n > 2 && other < n && other != parents[n][0] && random.IntN(4) == 0 {
			parents[n] = append(parents[n], other)
		}
		source.SetClock(dateOf(n).Add(-time.Hour))
		bulk.Commit(fmt.Sprint("b", n), "Work", "a", parents[n]...)
	}
	ids, repo := bulk.Import(), must(Open(t.Context(), source.Dir))
	contained := func(tips ...int) map[int]bool {
		found := map[int]bool{}
		for ; len(tips) > 0; tips = tips[1:] {
			if !found[tips[0]] {
				found[tips[0]], tips = true, append(tips, parents[tips[0]]...)
			}
		}
		return found
	}
	listed := 0
	for range 100 {
		pick := func() int { return 1 + random.IntN(size) }
		a, b, excluded, unrelated := pick(), pick(), pick(), pick()
		since, until := dateOf(pick()/2), dateOf(size/2+pick())
		want, out := map[string]bool{}, contained(excluded)
		for n := range contained(a, b) {
			if !out[n] && !dateOf(n).Before(since) && !dateOf(n).After(until) {
				want[ids[n]] = true
			}
		}
		feed := repo.StartFeed(t.Context(), []string{ids[a], ids[b], ids[excluded], ids[unrelated]})
		if all := must(feed.Between(Range("", ids[a]), dateOf(a), time.Time{})); !idSet(all)[ids[a]] {
			t.Fatalf("an earlier question lacks its tip, %d", a)
		}
		got := must(feed.Between(Walk{Include: []string{ids[a], ids[b]}, Exclude: []string{ids[excluded]}}, since, until))
		if feed.Close(); !maps.Equal(idSet(got), want) || len(got) != len(want) {
			t.Fatalf("%d and %d without %d, from %v to %v: got %d commits, want %d", a, b, excluded, since, until, len(got), len(want))
		}
		listed += len(got)
	}
	if listed < size {
		t.Errorf("the walks had only %d commits", listed)
	}
}

func TestFeedServesOnlyItsTips(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	first, second := source.Commit("First"), source.Commit("Second")
	feed := must(Open(t.Context(), source.Dir)).StartFeed(t.Context(), []string{second})
	defer feed.Close()
	got := []bool{feed.Serves(Range("", second)), feed.Serves(Range(first, second)), (*Feed)(nil).Serves(Range("", second))}
	if !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("got %v", got)
	}
}

func TestFeedReportsWhatEndedIt(t *testing.T) {
	source := testrepo.New(t, t.TempDir())
	commit := source.Commit("Start")
	repo := must(Open(t.Context(), source.Dir))
	read := func(ctx context.Context, tip string) error {
		feed := repo.StartFeed(ctx, []string{tip})
		defer feed.Close()
		_, err := feed.Between(Range("", tip), time.Time{}, time.Time{})
		return err
	}
	if _, ok := errors.AsType[*Error](read(t.Context(), "1234567"+commit[7:])); !ok {
		t.Error("a missing commit is no error")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := read(cancelled, commit); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
