package main

import (
	"math"
	"slices"

	"sindexer/internal/search/rank"
)

// slip is the chance that a label is beyond what any signal can tell. It bounds what one query can cost.
const slip = 0.001

// prior is what a fit believes before it sees the questions.
type prior struct {
	// ridge pulls weights towards zero.
	ridge float64
	// kindRidge pulls the weights of a Topic and a Detail towards each other. If it is 0, they are the same.
	kindRidge float64
}

// alone returns weights that are the same for every kind of query.
func alone(weights []float64) []float64 { return slices.Concat(weights, make([]float64, len(weights))) }

// fitAlone is fit for questions that are all of one kind.
func (p prior) fitAlone(questions []*question, start []float64, free []bool, steps int) []float64 {
	return p.fit(questions, alone(start), free, steps)[:len(start)]
}

// fit returns the weights under which the answers are likeliest, if a candidate's chance is the softmax of its score.
// It starts from the given weights, and leaves those that are not free as they are.
func (p prior) fit(questions []*question, start []float64, free []bool, steps int) []float64 {
	weights := slices.Clone(start)
	for range steps {
		slopes := [...]*slope{newSlope(len(weights) / 2), newSlope(len(weights) / 2)}
		for _, q := range questions {
			slopes[q.kind].add(q, weights)
		}
		for i, step := range solve(p.equations(slopes, weights, free)) {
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
	places := make([]int, len(q.candidates)) // of each file among the rivals, from 1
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
func (p prior) equations(slopes [2]*slope, weights []float64, free []bool) [][]float64 {
	const damping = 5e-4
	n, rows := len(free), make([][]float64, len(weights))
	isFree := func(i int) bool { return free[i%n] && (i < n || p.kindRidge > 0) }
	for i := range rows {
		rows[i] = make([]float64, 2*n+1)
		pull := [...]float64{p.ridge, p.kindRidge}[i/n]
		if i < n && slices.Contains(roleSignals, names[i]) {
			pull /= 3
		}
		if rows[i][i] = pull + damping; !isFree(i) {
			continue
		}
		rows[i][2*n] = -pull * weights[i]
		for kind, s := range slopes {
			signs := [...]float64{1, side(rank.Kind(kind))}
			rows[i][2*n] += signs[i/n] * s.gradient[i%n]
			for j := range rows {
				if isFree(j) {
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
			if j != i && row[i] != 0 {
				addScaled(row, -row[i]/pivot[i], pivot)
			}
		}
	}
	step := make([]float64, n)
	longest := 1.0
	for i, row := range rows {
		step[i] = row[n] / row[i]
		longest = max(longest, math.Abs(step[i]))
	}
	for i := range step {
		step[i] /= longest
	}
	return step
}
