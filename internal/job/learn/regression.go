package learn

import (
	"maps"
	"math"
	"slices"

	"github.com/relnotes/relnotes/internal/release/precedent"
)

// These were chosen by predicting each of twelve projects' past releases from the ones before them.
// Results hardly change when one is halved or doubled.
const (
	// halfLife is the number of later changes after which one counts half, since habits change.
	halfLife = 250
	// ridge pulls each weight toward its prior, and lasso holds it there unless the evidence is clear.
	ridge, lasso = 0.75, 0.4
	// narrowRidge lets a folder take the weight before its files do, since the next change has other files.
	narrowRidge = 3
	// baseRidge leaves the weight of all changes nearly free.
	baseRidge = 0.1
	sweeps    = 25
	// minWeight keeps the file small.
	minWeight = 0.05
	minUses   = 2
)

// fit finds the weights of a logistic regression for yes, by coordinate descent with an elastic-net penalty.
// prior has the weights that hold where the examples say nothing.
func fit(examples []example, yes func(example) bool, prior map[string]float64) precedent.Weights {
	having := map[string][]int{}
	for trait := range prior {
		having[trait] = nil
	}
	sum, miss, recency := make([]float64, len(examples)), make([]float64, len(examples)), make([]float64, len(examples))
	answers, chance := make([]float64, len(examples)), make([]float64, len(examples))
	move := func(i int, by float64) {
		sum[i] += by
		chance[i] = 1 / (1 + math.Exp(-sum[i]))
		miss[i] = chance[i] - answers[i]
	}
	for i, e := range examples {
		if recency[i] = math.Exp2(-float64(e.age-examples[0].age) / halfLife); yes(e) {
			answers[i] = 1
		}
		for _, trait := range e.traits {
			having[trait], sum[i] = append(having[trait], i), sum[i]+prior[trait]
		}
		move(i, 0)
	}
	traits := slices.DeleteFunc(slices.Sorted(maps.Keys(having)), func(trait string) bool {
		return len(having[trait]) < minUses && prior[trait] == 0
	})
	learned := make([]float64, len(traits))
	for range sweeps {
		for t, trait := range traits {
			curvature, threshold := ridge, lasso
			if trait == precedent.AllChanges {
				curvature, threshold = baseRidge, 0
			} else if precedent.IsNarrow(trait) {
				curvature = narrowRidge
			}
			slope := curvature * learned[t]
			for _, i := range having[trait] {
				slope += recency[i] * miss[i]
				curvature += recency[i] * chance[i] * (1 - chance[i])
			}
			best := learned[t] - slope/curvature
			best = math.Copysign(max(0, math.Abs(best)-threshold/curvature), best)
			// Newton's step overshoots where the chance is near 0 or 1.
			if step := max(-1, min(1, best-learned[t])); step != 0 {
				learned[t] += step
				for _, i := range having[trait] {
					move(i, step)
				}
			}
		}
	}
	weights := precedent.Weights{}
	for t, trait := range traits {
		weight := precedent.Weight{Value: math.Round((prior[trait]+learned[t])*100) / 100, Of: len(having[trait])}
		for _, i := range having[trait] {
			weight.Yes += int(answers[i])
		}
		if math.Abs(weight.Value) >= minWeight || trait == precedent.AllChanges {
			weights[trait] = weight
		}
	}
	return weights
}
