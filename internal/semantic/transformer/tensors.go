package transformer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"sindexer/internal/semantic/kernel"
	"sindexer/internal/semantic/safetensors"
)

// maxMagnitude is far beyond any trained weight.
const maxMagnitude = 1e4

// packer lays out the weights section. After its first error it does nothing.
type packer struct {
	file   safetensors.File
	prefix string
	pieces [][]byte
	err    error
}

func (c *compiler) tensors(data []byte) error {
	file, err := safetensors.Parse(data)
	p := &packer{file: file, err: err}
	tokens, prefix := "embeddings.word_embeddings.weight", "bert."
	if c.Modern {
		tokens, prefix = "embeddings.tok_embeddings.weight", "model."
	}
	if p.has(prefix + tokens) { // the model was saved with a head for some task
		p.prefix = prefix
	}
	table := p.tensor(tokens, anyRows, c.Width)
	if p.err != nil {
		return p.err
	}
	if table.Shape[0] < c.vocabulary {
		return fmt.Errorf("there are %d embeddings for %d tokens", table.Shape[0], c.vocabulary)
	}
	if c.Modern {
		c.modernBERT(p)
	} else {
		c.bert(p)
	}
	c.TokenType, c.content[tokensSection], c.content[weightsSection] = table.Type, [][]byte{table.Data}, p.pieces
	return p.err
}

func (c *compiler) bert(p *packer) {
	positions := p.floats("embeddings.position_embeddings.weight", c.positions, c.Width)
	types := p.floats("embeddings.token_type_embeddings.weight", anyRows, c.Width)
	if p.err != nil {
		return
	}
	for i := range positions {
		positions[i] += types[i%c.Width]
	}
	c.content[positionsSection] = [][]byte{floatBytes(positions)}
	p.norm(c.Width, "embeddings.LayerNorm")
	for i := range c.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		p.matrix(c.Width, c.Width, at+"attention.self.query", at+"attention.self.key", at+"attention.self.value")
		p.matrix(c.Width, c.Width, at+"attention.output.dense")
		p.norm(c.Width, at+"attention.output.LayerNorm")
		p.matrix(c.Width, c.Inner, at+"intermediate.dense")
		p.matrix(c.Inner, c.Width, at+"output.dense")
		p.norm(c.Width, at+"output.LayerNorm")
	}
}

// modernBERT counts the norm before a layer as the end of the layer before, which gives it the order of BERT.
func (c *compiler) modernBERT(p *packer) {
	p.norm(c.Width, "embeddings.norm")
	for i := range c.Layers {
		at := fmt.Sprintf("layers.%d.", i)
		if i > 0 {
			p.norm(c.Width, at+"attn_norm")
		}
		p.matrix(c.Width, 3*c.Width, at+"attn.Wqkv")
		p.matrix(c.Width, c.Width, at+"attn.Wo")
		p.norm(c.Width, at+"mlp_norm")
		p.matrix(c.Width, 2*c.Inner, at+"mlp.Wi")
		p.matrix(c.Inner, c.Width, at+"mlp.Wo")
	}
	p.norm(c.Width, "final_norm")
}

func (p *packer) has(name string) bool {
	_, err := p.file.Tensor(p.prefix + name)
	return !errors.Is(err, safetensors.ErrAbsent)
}

// anyRows in a shape stands for one or more.
const anyRows = -1

func (p *packer) tensor(name string, shape ...int) safetensors.Tensor {
	if p.err != nil {
		return safetensors.Tensor{}
	}
	t, err := p.file.Tensor(p.prefix + name)
	switch {
	case err != nil:
	case !slices.Contains([]safetensors.Type{safetensors.Float32, safetensors.Float16, "BF16"}, t.Type):
		err = unsupported("type", t.Type, "F32, F16 and BF16")
	case !slices.EqualFunc(t.Shape, shape, func(got, want int) bool { return got == want || want == anyRows && got > 0 }):
		err = fmt.Errorf("its shape %v does not fit config.json", t.Shape)
	case !t.Within(maxMagnitude):
		err = errors.New("a weight is huge or not a number")
	}
	if err != nil {
		p.err = fmt.Errorf("%s: %w", name, err)
	}
	return t
}

func (p *packer) floats(name string, shape ...int) []float32 {
	t := p.tensor(name, shape...)
	if p.err != nil {
		return nil
	}
	values := make([]float32, t.Len())
	t.Read(values)
	return values
}

// biases returns zeros for a part that has none.
func (p *packer) biases(part string, count int) []float32 {
	if !p.has(part + ".bias") {
		return make([]float32, count)
	}
	return p.floats(part+".bias", count)
}

func (p *packer) norm(width int, part string) {
	p.pieces = append(p.pieces, floatBytes(p.floats(part+".weight", width)), floatBytes(p.biases(part, width)))
}

// matrix packs linear layers of one size, which then read as one with all their outputs.
func (p *packer) matrix(inputs, outputs int, parts ...string) {
	for _, part := range parts {
		if weights, biases := p.floats(part+".weight", outputs, inputs), p.biases(part, outputs); p.err == nil {
			p.pieces = append(p.pieces, kernel.Pack(weights, biases))
		}
	}
}

func floatBytes(values []float32) (data []byte) {
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}
