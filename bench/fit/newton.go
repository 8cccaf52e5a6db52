package main

import (
	"math"
	"slices"

	"sindexer/internal/search/rank"
)

const (
	// ridge pulls weights towards zero, which matters for signals that few queries have.
	ridge = 4e-4
	// kindRidge pulls the weights of the two kinds of query towards each other.
	kindRidge = 8e-3
	// slip is the chance that a label is beyond what any signal can tell. It bounds what one query can cost.
	slip = 0.001
)

// fit returns the weights under which the answers are likeliest, if a candidate's chance is the softmax of its score.
// It starts from the given weights, and leaves those that are not free as they are.
func fit(questions []*question, start []float64, free []bool, steps int) []float64 {
	weights := slices.Clone(start)
	for range steps {
		slopes := [...]*slope{newSlope(len(weights) / 2), newSlope(len(weights) / 2)}
		for _, q := range questions {
			slopes[q.kind].add(q, weights)
		}
		for i, step := range solve(equations(slopes, weights, free)) {
			weights[i] += step
		}
	}
	return weights
}

// slope is the gradient of the log likelihood, and the lower half of its curvature.
type slope struct {
	gradient  []float64
	curvature [][]float64
	loss      float64
}

func newSlope(n int) *slope {
	s := &slope{gradient: make([]float64, n), curvature: make([][]float64, n)}
	for i := range s.curvature {
		s.curvature[i] = make([]float64, n)
	}
	return s
}

// rivals returns the candidates that compete, with their chances. Where files are the answers, each enters with its best.
func rivals(q *question, weights []float64) (rivals []*candidate, chances []float64) {
	var places [candidatesKept]int // of each file among the rivals, from 1
	for i := range q.candidates {
		c := &q.candidates[i]
		score := dot(c.values, weights)
		if place := places[c.file] - 1; place < 0 || q.Relevant[0].EndLine > 0 {
			rivals, chances = append(rivals, c), append(chances, score)
			places[c.file] = len(rivals)
		} else if score > chances[place] {
			rivals[place], chances[place] = c, score
		}
	}
	best, total := slices.Max(chances), 0.0
	for i := range chances {
		chances[i] = math.Exp(chances[i] - best)
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return rivals, chances
}

func addScaled(to []float64, factor float64, values []float64) {
	for i := range to {
		to[i] += factor * values[i]
	}
}

func (s *slope) add(q *question, weights []float64) {
	if len(q.candidates) == 0 {
		return
	}
	weights = forKind(weights, q.kind)
	rivals, chances := rivals(q, weights)
	mean, say := make([]float64, len(weights)), 0.0
	for i, c := range rivals {
		addScaled(mean, chances[i], c.values)
	}
	for answer := range q.Relevant {
		chance := 0.0
		for i, c := range rivals {
			chance += chances[i] * float64(c.answers>>answer&1)
		}
		weight := q.weight / float64(len(q.Relevant))
		s.loss -= weight * math.Log(chance+slip)
		weight /= chance + slip
		for i, c := range rivals {
			if c.answers>>answer&1 != 0 {
				addScaled(s.gradient, weight*chances[i], c.values)
			}
		}
		say += weight * chance
	}
	addScaled(s.gradient, -say, mean)
	s.addSpread(rivals, chances, mean, say)
}

// addSpread adds the covariance of the rivals' values to the curvature.
func (s *slope) addSpread(rivals []*candidate, chances, mean []float64, say float64) {
	const negligible = 0.003
	offset := make([]float64, len(mean))
	for i, c := range rivals {
		if chances[i] < negligible {
			continue
		}
		copy(offset, c.values)
		addScaled(offset, -1, mean)
		for j, x := range offset {
			if x != 0 {
				addScaled(s.curvature[j][:j+1], say*chances[i]*x, offset)
			}
		}
	}
}

// equations returns the linear system of Newton's step, given the slope for each kind of query.
func equations(slopes [2]*slope, weights []float64, free []bool) [][]float64 {
	const damping = 5e-4
	n, rows := len(free), make([][]float64, len(weights))
	for i := range rows {
		rows[i] = make([]float64, 2*n+1)
		pull := [...]float64{ridge, kindRidge}[i/n]
		if rows[i][i] = pull + damping; !free[i%n] {
			continue
		}
		rows[i][2*n] = -pull * weights[i]
		for kind, s := range slopes {
			signs := [...]float64{1, side(rank.Kind(kind))}
			rows[i][2*n] += signs[i/n] * s.gradient[i%n]
			for j := range rows {
				if free[j%n] {
					rows[i][j] += signs[i/n] * signs[j/n] * s.curvature[max(i%n, j%n)][min(i%n, j%n)]
				}
			}
		}
	}
	return rows
}

// solve finds the step by Gauss-Jordan elimination, and shortens it where the curvature is a poor guide.
func solve(rows [][]float64) []float64 {
	n := len(rows)
	for i, pivot := range rows {
		for j, row := range rows {
			if j != i {
				addScaled(row, -row[i]/pivot[i], pivot)
			}
		}
	}
	step := make([]float64, n)
	for i, row := range rows {
		step[i] = max(-1, min(1, row[n]/row[i]))
	}
	return step
}
