// Package transformertest makes tiny transformers with arbitrary weights for tests.
package transformertest

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"sindexer/internal/semantic/static/statictest"
)

// The size of the models. In ModernBERT only the first layer sees further than Reach.
const (
	Width     = 64
	Inner     = 128
	Heads     = 2
	Layers    = 3
	Reach     = 8
	Positions = 100
)

// Model is the files of a model, and its tensors by name.
type Model struct {
	Files   statictest.Model
	Tensors map[string][]float32
}

const frame = `"post_processor": {"type": "TemplateProcessing",
	"single": [{"SpecialToken": {"id": "["}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "]"}}],
	"special_tokens": {"[": {"ids": [1]}, "]": {"ids": [2]}}}, "model":`

// BPE returns a tokenizer.json in which each byte is its own id. The merges, such as "a b", give the ids from 256 on,
// and the added tokens "<end>" and two spaces follow.
func BPE(merges ...string) []byte {
	ids, standIn := map[string]int{}, rune(256)
	for b := range rune(256) {
		if '!' <= b && b <= '~' || b >= '¡' && b != 0xad {
			ids[string(b)] = int(b)
		} else {
			ids[string(standIn)] = int(b)
			standIn++
		}
	}
	for i, merge := range merges {
		ids[strings.Replace(merge, " ", "", 1)] = 256 + i
	}
	model, _ := json.Marshal(map[string]any{"type": "BPE", "vocab": ids, "merges": merges}) // maps of strings always encode
	return fmt.Appendf(nil, `{"added_tokens": [{"content": "<end>", "lstrip": true}, {"content": "  ", "normalized": true}],
"normalizer": {"type": "NFC"}, "pre_tokenizer": {"type": "ByteLevel"}, %s %s}`, frame, model)
}

// New returns a "bert", which pools by the mean and knows the words a, b and c, or a "modernbert", which pools by the
// first token and has [BPE] without merges. Both put the tokens 1 and 2 around a text.
func New(architecture string) Model {
	m := Model{statictest.Model{"config.json": fmt.Appendf(nil, `{"model_type": %q, "hidden_size": %d,
"intermediate_size": %d, "num_attention_heads": %d, "num_hidden_layers": %d, "local_attention": %d,
"max_position_embeddings": %d, "global_rope_theta": 500, "local_rope_theta": 20}`,
		architecture, Width, Inner, Heads, Layers, 2*Reach, Positions)}, map[string][]float32{}}
	random := rand.New(rand.NewPCG(1, 2))
	var tensors []statictest.Tensor
	add := func(name string, mean, deviation float64, shape ...int) {
		values := make([]float32, shape[0]*append(shape, 1)[1])
		for i := range values {
			values[i] = float32(mean + deviation*random.NormFloat64())
		}
		m.Tensors[name], tensors = values, append(tensors, statictest.Tensor{Name: name, Type: "F32", Shape: shape, Elements: values})
	}
	// part adds a matrix, or a norm if it has one extent.
	part := func(name string, shape ...int) {
		if len(shape) == 1 {
			add(name+".weight", 1, 0.2, shape...)
		} else {
			add(name+".weight", 0, 1/math.Sqrt(float64(shape[1])), shape...)
		}
		if architecture == "bert" {
			add(name+".bias", 0, 0.1, shape[0])
		}
	}
	if architecture == "bert" {
		m.Files["tokenizer.json"] = []byte(strings.Replace(string(statictest.Tokenizer("[", "]", "a", "b", "c")), `"model":`, frame, 1))
		bert(part)
	} else {
		m.Files["tokenizer.json"], m.Files["1_Pooling/config.json"] = BPE(), []byte(`{"pooling_mode_cls_token": true}`)
		modernBERT(part)
	}
	m.Files["model.safetensors"] = statictest.Safetensors(tensors...)
	return m
}

func bert(part func(name string, shape ...int)) {
	part("embeddings.word_embeddings", 6, Width)
	part("embeddings.position_embeddings", Positions, Width)
	part("embeddings.token_type_embeddings", 2, Width)
	part("embeddings.LayerNorm", Width)
	for i := range Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			part(at+"attention."+name, Width, Width)
		}
		part(at+"attention.output.LayerNorm", Width)
		part(at+"intermediate.dense", Inner, Width)
		part(at+"output.dense", Width, Inner)
		part(at+"output.LayerNorm", Width)
	}
}

func modernBERT(part func(name string, shape ...int)) {
	part("embeddings.tok_embeddings", 260, Width)
	part("embeddings.norm", Width)
	part("final_norm", Width)
	for i := range Layers {
		at := fmt.Sprintf("layers.%d.", i)
		part(at+"attn_norm", Width)
		part(at+"attn.Wqkv", 3*Width, Width)
		part(at+"attn.Wo", Width, Width)
		part(at+"mlp_norm", Width)
		part(at+"mlp.Wi", 2*Inner, Width)
		part(at+"mlp.Wo", Width, Inner)
	}
}
