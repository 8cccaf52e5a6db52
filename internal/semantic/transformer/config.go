package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"sindexer/internal/semantic/kernel"
)

const (
	// maxTokens bounds the memory for one text, whatever the model allows.
	maxTokens = 8192
	maxLayers = 64
	maxWidth  = 16384
)

// config is a config.json.
type config struct {
	Type       string `json:"model_type"`
	Width      int    `json:"hidden_size"`
	Inner      int    `json:"intermediate_size"`
	Heads      int    `json:"num_attention_heads"`
	Layers     int    `json:"num_hidden_layers"`
	Positions  int    `json:"max_position_embeddings"`
	IsDecoder  bool   `json:"is_decoder"`
	CustomCode any    `json:"auto_map"`

	// BERT has these.
	Activation   string  `json:"hidden_act"`
	Epsilon      float32 `json:"layer_norm_eps"`
	PositionType string  `json:"position_embedding_type"`

	// ModernBERT has these, of which the last two replace the three before in newer files.
	ModernActivation string   `json:"hidden_activation"`
	ModernEpsilon    float32  `json:"norm_eps"`
	Window           int      `json:"local_attention"`
	RopeScaling      any      `json:"rope_scaling"`
	GlobalEvery      int      `json:"global_attn_every_n_layers"`
	GlobalTheta      float64  `json:"global_rope_theta"`
	LocalTheta       float64  `json:"local_rope_theta"`
	LayerTypes       []string `json:"layer_types"`
	Rope             map[string]struct {
		Type  string  `json:"rope_type"`
		Theta float64 `json:"rope_theta"`
	} `json:"rope_parameters"`
}

// Describes reports whether a config.json is that of a transformer, be it one that this package runs or not.
func Describes(content []byte) bool {
	var keys map[string]any
	return json.Unmarshal(content, &keys) == nil &&
		(keys["num_attention_heads"] != nil || keys["model_type"] != nil && keys["model_type"] != "model2vec")
}

func unsupported(part string, found any, supported string) error {
	return fmt.Errorf("the %s %.100q is not supported, only %s; an embedding service (EMBEDDING_URL) can run other models",
		part, fmt.Sprint(found), supported)
}

func (c *compiler) config(data []byte) error {
	file := config{
		Activation: "gelu", Epsilon: 1e-12, PositionType: "absolute",
		ModernActivation: "gelu", ModernEpsilon: 1e-5, Window: 128, GlobalEvery: 3, GlobalTheta: 160_000, LocalTheta: 10_000,
	}
	err := json.Unmarshal(data, &file)
	if c.Modern = file.Type == "modernbert"; c.Modern {
		file.Activation, file.Epsilon = file.ModernActivation, file.ModernEpsilon
	} else if file.Type != "bert" {
		return unsupported("architecture", file.Type, "bert and modernbert")
	}
	if err = cmp.Or(err, file.check()); err != nil {
		return err
	}
	c.Width, c.Inner, c.Heads, c.Epsilon = file.Width, file.Inner, file.Heads, file.Epsilon
	c.MaxTokens, c.positions = min(file.Positions, maxTokens), file.Positions
	c.Layers = slices.Repeat([]layerShape{{Reach: maxTokens}}, file.Layers)
	for i := 0; c.Modern && i < file.Layers && err == nil; i++ {
		c.Layers[i], err = file.modernLayer(i)
	}
	return err
}

func (c *config) check() error {
	inBlocks := func(n int) bool { return 0 < n && n <= maxWidth && n%kernel.Block == 0 }
	switch {
	case c.CustomCode != nil || c.IsDecoder || c.RopeScaling != nil:
		return unsupported("variant", c.Type+" with auto_map, is_decoder or rope_scaling", "the plain encoder")
	case c.Activation != "gelu":
		return unsupported("activation", c.Activation, "gelu")
	case c.Type == "bert" && c.PositionType != "absolute":
		return unsupported("position embedding", c.PositionType, "absolute")
	case !inBlocks(c.Width) || !inBlocks(c.Inner) || c.Heads <= 0 || c.Heads > c.Width || c.Width%(16*c.Heads) != 0:
		return unsupported("size", fmt.Sprintf("%d by %d with %d heads", c.Width, c.Inner, c.Heads),
			"multiples of 64, and of 16 for a head")
	case c.Layers <= 0 || c.Layers > maxLayers:
		return unsupported("number of layers", c.Layers, fmt.Sprint("1 to ", maxLayers))
	case c.Epsilon <= 0 || c.Positions <= 0 || c.Window <= 0 || c.GlobalEvery <= 0:
		return errors.New("the norms' epsilon, the positions and the attention's window and period must be positive")
	}
	return nil
}

func (c *config) modernLayer(i int) (layerShape, error) {
	const global, local = "full_attention", "sliding_attention"
	kind := local
	if i < len(c.LayerTypes) {
		kind = c.LayerTypes[i]
	} else if i%c.GlobalEvery == 0 {
		kind = global
	}
	layer, known := map[string]layerShape{global: {maxTokens, c.GlobalTheta}, local: {min(c.Window/2, maxTokens), c.LocalTheta}}[kind]
	rope := c.Rope[kind]
	switch layer.Theta = cmp.Or(rope.Theta, layer.Theta); {
	case !known:
		return layer, unsupported("layer type", kind, global+" and "+local)
	case cmp.Or(rope.Type, "default") != "default" || layer.Theta < 1:
		return layer, unsupported("rotary embedding", rope, "default, with a theta of at least 1")
	}
	return layer, nil
}
