//go:build withmodel

package models

import (
	"embed"
	"io/fs"
)

// Each file is named so that a build fails without it. docs/semantic.md says how to get them.
//
//go:embed builtin/LICENSE builtin/config.json builtin/modules.json builtin/1_Pooling/config.json
//go:embed builtin/sentence_bert_config.json builtin/tokenizer.json builtin/model.safetensors
var builtInFiles embed.FS

func init() { builtIn, _ = fs.Sub(builtInFiles, "builtin") }
