package modules

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

// manifests keeps parsed files by their content, so that it is never out of date.
var manifests struct {
	mutex  sync.Mutex
	parsed map[cacheKey]any
}

type cacheKey struct {
	file   string
	hash   uint64
	format reflect.Type
}

// maxCached bounds the cache, which starts again when it is full.
const maxCached = 1 << 14

// load returns a parsed file, or the zero value if it is not there. What parse returns must not point into its text.
func load[T any](r *Resolver, file string, parse func(text []byte) T) (parsed T) {
	hash, ok := r.tree.Hash(file)
	if !ok {
		return parsed
	}
	c, key := &manifests, cacheKey{file, hash, reflect.TypeFor[T]()}
	c.mutex.Lock()
	known, ok := c.parsed[key]
	c.mutex.Unlock()
	if ok {
		return known.(T)
	}
	text := r.tree.Read(file)
	if text == nil {
		return parsed
	}
	parsed = parse(text)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.parsed == nil || len(c.parsed) >= maxCached {
		c.parsed = map[cacheKey]any{}
	}
	c.parsed[key] = parsed
	return parsed
}

// fromJSON reads JSON that may have comments. Like the other readers of manifests, it keeps what it can of a broken one.
func fromJSON[T any](text []byte) (parsed T) {
	if nesting(text) > maxNesting {
		return parsed
	}
	// The copy ends a comment on the last line, and Standardize changes its argument.
	if standard, err := hujson.Standardize(append(text[:len(text):len(text)], '\n')); err == nil {
		_ = json.Unmarshal(standard, &parsed)
	}
	return parsed
}

// FromTOML reads what it can of a manifest in TOML.
func FromTOML[T any](text []byte) (parsed T) {
	if nesting(text) <= maxNesting {
		_ = toml.Unmarshal(text, &parsed)
	}
	return parsed
}

// maxNesting keeps the parsers, which recurse, from using a stack many times the size of the text.
const maxNesting = 200

func nesting(text []byte) (deepest int) {
	depth := 0
	for _, c := range text {
		switch c {
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// stringsIn returns a decoded string, or the strings of a decoded list.
func stringsIn(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, stringsIn(item)...)
		}
	}
	return all
}

// dig returns what lies under some keys in decoded tables, or nil.
func dig(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

func textAt(value any, keys ...string) string {
	text, _ := dig(value, keys...).(string)
	return text
}

func tableAt(value any, keys ...string) map[string]any {
	table, _ := dig(value, keys...).(map[string]any)
	return table
}

func listAt(value any, keys ...string) []any {
	list, _ := dig(value, keys...).([]any)
	return list
}

// settings returns a TOML file, which is nil if it is not there.
func (r *Resolver) settings(file string) map[string]any {
	return load(r, file, FromTOML[map[string]any])
}
