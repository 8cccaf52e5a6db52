package transformer

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	tiny "sindexer/internal/semantic/transformer/transformertest"
)

// reference runs the tiny models as their papers describe them, in float64 and without shortcuts.
type reference map[string][]float32

// table has a row for each token.
type table [][]float64

func build(rows, columns int, value func(row, column int) float64) table {
	t := make(table, rows)
	for row := range t {
		for column := range columns {
			t[row] = append(t[row], value(row, column))
		}
	}
	return t
}

func plus(a, b table) table {
	return build(len(a), tiny.Width, func(t, i int) float64 { return a[t][i] + b[t][i] })
}

func gelu(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 }

func (r reference) weight(name string, i int) float64 { return float64(r[name+".weight"][i]) }

func (r reference) bias(name string, i int) float64 {
	if biases, ok := r[name+".bias"]; ok {
		return float64(biases[i])
	}
	return 0
}

func (r reference) linear(name string, x table) table {
	weights := r[name+".weight"]
	return build(len(x), len(weights)/len(x[0]), func(t, output int) float64 {
		sum := r.bias(name, output)
		for i, value := range x[t] {
			sum += value * float64(weights[output*len(x[t])+i])
		}
		return sum
	})
}

func (r reference) norm(name string, x table) table {
	return build(len(x), tiny.Width, func(t, i int) float64 {
		var mean, squares float64
		for _, value := range x[t] {
			mean, squares = mean+value/tiny.Width, squares+value*value/tiny.Width
		}
		return (x[t][i]-mean)/math.Sqrt(squares-mean*mean)*r.weight(name, i) + r.bias(name, i)
	})
}

// attend takes rows of a query, a key and a value. A theta of 0 turns nothing.
func attend(x table, reach int, theta float64) table {
	const size, half = tiny.Width / tiny.Heads, tiny.Width / tiny.Heads / 2
	out := build(len(x), tiny.Width, func(int, int) float64 { return 0 })
	for at := 0; at < tiny.Width; at += size {
		for t, query := range x {
			total := 0.0
			for u := max(t-reach, 0); u <= min(t+reach, len(x)-1); u++ {
				score, key := 0.0, x[u][tiny.Width:]
				for i := at; i < at+half; i++ {
					product := complex(query[i], query[i+half]) * complex(key[i], -key[i+half])
					if theta > 0 {
						product *= cmplx.Rect(1, float64(t-u)/math.Pow(theta, float64(i-at)/half))
					}
					score += real(product)
				}
				weight := math.Exp(score / math.Sqrt(size))
				total += weight
				for i := at; i < at+size; i++ {
					out[t][i] += weight * x[u][2*tiny.Width+i]
				}
			}
			for i := at; i < at+size; i++ {
				out[t][i] /= total
			}
		}
	}
	return out
}

func (r reference) bert(ids []uint32) []float64 {
	x := r.norm("embeddings.LayerNorm", build(len(ids), tiny.Width, func(t, i int) float64 {
		return r.weight("embeddings.word_embeddings", int(ids[t])*tiny.Width+i) +
			r.weight("embeddings.position_embeddings", t*tiny.Width+i) + r.weight("embeddings.token_type_embeddings", i)
	}))
	for layer := range tiny.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", layer)
		all, keys, values := r.linear(at+"attention.self.query", x), r.linear(at+"attention.self.key", x), r.linear(at+"attention.self.value", x)
		for t := range all {
			all[t] = slices.Concat(all[t], keys[t], values[t])
		}
		x = r.norm(at+"attention.output.LayerNorm", plus(x, r.linear(at+"attention.output.dense", attend(all, len(x), 0))))
		inner := r.linear(at+"intermediate.dense", x)
		inner = build(len(x), tiny.Inner, func(t, i int) float64 { return gelu(inner[t][i]) })
		x = r.norm(at+"output.LayerNorm", plus(x, r.linear(at+"output.dense", inner)))
	}
	for len(x) > 1 {
		x = append(plus(x[:1], x[1:2]), x[2:]...)
	}
	return x[0]
}

func (r reference) modernBERT(ids []uint32) []float64 {
	x := r.norm("embeddings.norm", build(len(ids), tiny.Width, func(t, i int) float64 {
		return r.weight("embeddings.tok_embeddings", int(ids[t])*tiny.Width+i)
	}))
	for layer := range tiny.Layers {
		at, in, reach, theta := fmt.Sprintf("layers.%d.", layer), x, len(x), 500.0
		if layer > 0 {
			in, reach, theta = r.norm(at+"attn_norm", x), tiny.Reach, 20
		}
		x = plus(x, r.linear(at+"attn.Wo", attend(r.linear(at+"attn.Wqkv", in), reach, theta)))
		inner := r.linear(at+"mlp.Wi", r.norm(at+"mlp_norm", x))
		inner = build(len(x), tiny.Inner, func(t, i int) float64 { return gelu(inner[t][i]) * inner[t][tiny.Inner+i] })
		x = plus(x, r.linear(at+"mlp.Wo", inner))
	}
	return r.norm("final_norm", x)[0]
}
