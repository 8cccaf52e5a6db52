package transformer

import (
	"context"
	"math"
	"slices"

	"sindexer/internal/semantic/kernel"
	"sindexer/internal/semantic/safetensors"
)

// embed runs the network over some tokens.
func (e *encoder) embed(ctx context.Context, ids []uint32) ([]float32, error) {
	e.lookUp(ids)
	size, tokens := e.Width/e.Heads, len(ids)
	for i := range e.layers {
		for first := 0; first < tokens && ctx.Err() == nil; first += blockRows {
			e.project(i, first, min(blockRows, tokens-first))
		}
		needed := min(tokens, e.needed(i))
		for head := 0; head < e.Heads && ctx.Err() == nil; head++ {
			e.attention.Attend(e.attended[head*size:], e.Width, kernel.Head{
				Queries: e.heads[head], Keys: e.heads[e.Heads+head], Values: e.heads[2*e.Heads+head],
				Size: size, Tokens: tokens, Reach: e.Layers[i].Reach,
			}, needed)
		}
		for first := 0; first < needed && ctx.Err() == nil; first += blockRows {
			e.feedForward(&e.layers[i], first, min(blockRows, needed-first))
		}
		tokens = needed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e.pool(tokens), nil
}

// needed returns how many tokens' states after a layer can still affect the vector. If that is the first token's,
// the last layers can leave out all that are beyond its reach.
func (e *encoder) needed(layer int) int {
	if e.Mean {
		return maxTokens
	}
	tokens := 1
	for _, later := range e.Layers[layer+1:] {
		tokens += later.Reach
	}
	return tokens
}

func (e *encoder) row(matrix []float32, i int) []float32 { return matrix[i*e.Width:][:e.Width] }

func resized(buffer []float32, length int) []float32 { return slices.Grow(buffer[:0], length)[:length] }

// lookUp makes room for a text, and sets the states to its embeddings.
func (e *encoder) lookUp(ids []uint32) {
	length := len(ids) * e.Width
	e.states, e.sums, e.attended = resized(e.states, length), resized(e.sums, length), resized(e.attended, length)
	for i, head := range e.heads {
		e.heads[i] = resized(head, (len(ids)+kernel.KeyPadding)*e.Width/e.Heads)
	}
	position, stride := e.row(e.narrow, 0), e.Width*e.TokenType.Size()
	clear(position)
	for i, id := range ids {
		state, token := e.row(e.states, i), safetensors.Tensor{Type: e.TokenType, Data: e.tokens.Bytes(int(id)*stride, stride)}
		token.Read(state)
		if !e.Modern {
			position = floats(e.positions.Bytes(4*i*e.Width, 4*e.Width))
		}
		kernel.AddAndNormalize(state, state, position, e.afterEmbedding.weights, e.afterEmbedding.biases, e.Epsilon)
	}
	copy(e.sums, e.states)
}

// apply multiplies a block of a matrix's rows by some weights.
func (e *encoder) apply(out []float32, weights kernel.Matrix, matrix []float32, first, count int) {
	for i := range count {
		e.rows.Set(i, e.row(matrix, first+i))
	}
	weights.Apply(out, e.rows, count)
}

// project makes the queries, keys and values of a block of tokens.
func (e *encoder) project(layer, first, count int) {
	e.apply(e.wide, e.layers[layer].project, e.states, first, count)
	size := e.Width / e.Heads
	for i := range count {
		all := e.wide[3*i*e.Width:]
		if e.Modern {
			kernel.Turn(all[:2*e.Width], e.anglesAt(e.Layers[layer].Theta, first+i))
		}
		for j, head := range e.heads {
			copy(head[(first+i)*size:], all[j*size:][:size])
		}
	}
}

func (e *encoder) anglesAt(theta float64, position int) []float32 {
	size, angles := e.Width/e.Heads, e.angles[theta]
	for next := len(angles) / size; next <= position; next++ {
		angles = append(angles, make([]float32, size)...)
		for i := range size / 2 {
			sine, cosine := math.Sincos(float64(next) * math.Pow(theta, -2*float64(i)/float64(size)))
			angles[next*size+i], angles[next*size+size/2+i] = float32(cosine), float32(sine)
		}
		e.angles[theta] = angles
	}
	return angles[position*size:][:size]
}

// feedForward does all of a layer after attention, for a block of tokens.
func (e *encoder) feedForward(l *layer, first, count int) {
	e.apply(e.narrow, l.merge, e.attended, first, count)
	e.addAndNormalize(l.afterAttention, first, count)
	e.apply(e.wide, l.expand, e.states, first, count)
	for i := range count {
		inner, gates := e.wide[i*l.expand.Outputs:], e.ones
		if e.Modern {
			gates = inner[e.Inner:]
		}
		kernel.GELU(inner[:e.Inner], gates)
		e.rows.Set(i, inner[:e.Inner])
	}
	l.contract.Apply(e.narrow, e.rows, count)
	e.addAndNormalize(l.afterFeedForward, first, count)
}

func (e *encoder) addAndNormalize(n norm, first, count int) {
	sums := e.states
	if e.Modern {
		sums = e.sums
	}
	for i := range count {
		kernel.AddAndNormalize(e.row(e.states, first+i), e.row(sums, first+i), e.row(e.narrow, i), n.weights, n.biases, e.Epsilon)
	}
}

// pool returns the direction of the sum of the first states. It is empty if they have none.
func (e *encoder) pool(tokens int) []float32 {
	vector, squares := make([]float32, e.Width), 0.0
	for token := range tokens {
		for i, x := range e.row(e.states, token) {
			vector[i] += x
		}
	}
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		return vector[:0]
	}
	for i, x := range vector {
		vector[i] = float32(float64(x) / math.Sqrt(squares))
	}
	return vector
}
