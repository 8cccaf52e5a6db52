package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"sindexer/internal/semantic/subword"
)

// This file reads what sentence-transformers and the tokenizer say about texts.

func (c *compiler) modules(data []byte) error {
	var modules []struct{ Path, Type string }
	if err := json.Unmarshal(data, &modules); err != nil {
		return err
	}
	for _, module := range modules {
		kind := strings.TrimPrefix(path.Ext(module.Type), ".")
		switch {
		case kind == "Transformer" && module.Path == "", kind == "Normalize":
		case kind == "Pooling" && module.Path == path.Dir(poolingPath):
			if !c.exists(poolingPath) {
				return errors.New("it names " + poolingPath + ", which is missing")
			}
		default:
			return unsupported("module", kind+" in "+cmp.Or(module.Path, "."), "Transformer, Pooling and Normalize in their usual folders")
		}
	}
	return nil
}

func (c *compiler) prompts(data []byte) error {
	var file struct {
		Prompts map[string]string `json:"prompts"`
		Default string            `json:"default_prompt_name"`
	}
	err := json.Unmarshal(data, &file)
	p := file.Prompts
	c.QueryPrompt = cmp.Or(p["query"], p[file.Default])
	c.ChunkPrompt = cmp.Or(p["document"], p["passage"], p["corpus"], p[file.Default])
	return err
}

func (c *compiler) pooling(data []byte) error {
	var file map[string]any
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	var modes []string
	if mode, ok := file["pooling_mode"].(string); ok {
		modes = append(modes, mode)
	}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && file[key] == true {
			modes = append(modes, mode)
		}
	}
	mode := strings.Join(slices.Compact(modes), " + ")
	c.Mean = mode == "mean" || mode == "mean_tokens"
	if file["include_prompt"] == false && c.QueryPrompt+c.ChunkPrompt != "" {
		return unsupported("pooling", mode+" without the prompt", "with it")
	}
	if !c.Mean && mode != "cls" && mode != "cls_token" {
		return unsupported("pooling", mode, "cls and mean")
	}
	return nil
}

// length reads sentence_bert_config.json, whose limit replaces that of tokenizer_config.json, or the latter.
func (c *compiler) length(key string) func([]byte) error {
	return func(data []byte) error {
		var file map[string]any
		err := json.Unmarshal(data, &file)
		if limit, ok := file[key].(float64); ok {
			c.MaxTokens = int(min(limit, float64(c.positions), maxTokens))
		}
		c.Lowercase = key == "max_seq_length" && file["do_lower_case"] == true
		return err
	}
}

// frame is the post-processor of a tokenizer.json, which puts tokens around a text.
type frame struct {
	Type   string
	Single []struct{ SpecialToken *struct{ ID string } }
	Tokens map[string]struct{ IDs []uint32 } `json:"special_tokens"`
	// CLS and SEP are a token and its id.
	CLS, SEP [2]any
}

func (c *compiler) tokenizer(data []byte) error {
	var file struct {
		Model struct{ Type string }
		Frame frame `json:"post_processor"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	if file.Model.Type == "WordPiece" {
		settings, trie, err := subword.Compile(data)
		if err != nil {
			return err
		}
		c.WordPiece, c.vocabulary, c.content[trieSection] = &settings, settings.Tokens, [][]byte{trie}
	} else {
		settings, trie, merges, err := subword.CompileBPE(data)
		if err != nil {
			return err
		}
		c.BPE, c.vocabulary = &settings, settings.Tokens
		c.content[trieSection], c.content[mergesSection] = [][]byte{trie}, [][]byte{merges}
	}
	return c.frame(file.Frame)
}

func (c *compiler) frame(f frame) error {
	switch f.Type {
	case "TemplateProcessing":
		side := &c.Before
		for _, piece := range f.Single {
			if piece.SpecialToken == nil {
				side = &c.After
			} else {
				*side = append(*side, f.Tokens[piece.SpecialToken.ID].IDs...)
			}
		}
	case "BertProcessing", "RobertaProcessing":
		first, _ := f.CLS[1].(float64)
		last, _ := f.SEP[1].(float64)
		c.Before, c.After = []uint32{uint32(first)}, []uint32{uint32(last)}
	default:
		return unsupported("post-processor", f.Type, "TemplateProcessing, BertProcessing and RobertaProcessing")
	}
	around := slices.Concat(c.Before, c.After)
	if len(around) == 0 || int64(slices.Max(around)) >= int64(c.vocabulary) || len(around) >= c.MaxTokens {
		return errors.New("the tokens around a text are missing, unknown, or leave no room for it")
	}
	return nil
}
