package setup

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// table is a JSON object or a TOML table.
type table = map[string]any

// keys lead from the top of a document to a value. An item of a list goes by its number.
type keys []string

func (k keys) to(more ...string) keys { return slices.Concat(k, more) }

// format splices one kind of file. Its edits may assume text that decodes, and keys that lead through no plain value.
type format interface {
	decode(text string) (table, error)
	set(text string, at keys, literal string) string
	// extend adds an item at either end of a list that exists.
	extend(text string, at keys, literal string) string
	unset(text string, at keys) string
}

// document is a file under edit. After the first error, edits do nothing.
type document struct {
	format format
	text   string
	root   table
	err    error
}

// open decodes the text of one of the client's files.
func (c Client) open(path, text string) *document {
	d := &document{format: jsonFormat{c.section}, text: text}
	if filepath.Ext(path) == ".toml" {
		d.format = tomlFormat{}
	}
	if d.root, d.err = d.format.decode(text); d.err != nil {
		d.err = fmt.Errorf("%w; correct the file and try again", d.err)
	}
	return d
}

// get returns a value, or nil if there is none.
func (d *document) get(at keys) any {
	var node any = d.root
	for _, key := range at {
		node, _ = child(node, key)
	}
	return node
}

func (d *document) list(at keys) []any {
	list, _ := d.get(at).([]any)
	return list
}

// child returns nil and true for a key that a table or list could hold but does not.
func child(node any, key string) (value any, canHold bool) {
	switch node := node.(type) {
	case table:
		return node[key], true
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i < len(node) {
			return node[i], true
		}
	}
	return nil, node == nil
}

// set gives a key a value, and makes the tables that lead to it.
func (d *document) set(at keys, value any) {
	literal, decoded := encode(value)
	if d.err != nil || reflect.DeepEqual(d.get(at), decoded) {
		return
	}
	for i := range at {
		if _, canHold := child(d.get(at[:i]), at[i]); !canHold {
			d.refuse(at[:i])
			return
		}
	}
	d.adopt(d.format.set(d.text, at, literal), at, decoded)
}

// include adds to a list the items that it lacks.
func (d *document) include(at keys, items ...any) {
	if d.get(at) == nil && len(items) > 0 {
		d.set(at, items)
	}
	for _, item := range items {
		literal, decoded := encode(item)
		switch list, isList := d.get(at).([]any); {
		case d.err != nil:
		case !isList:
			d.refuse(at)
		case !slices.ContainsFunc(list, func(other any) bool { return reflect.DeepEqual(other, decoded) }):
			d.adopt(d.format.extend(d.text, at, literal), at, slices.Concat(list, []any{decoded}), slices.Concat([]any{decoded}, list))
		}
	}
}

// unset takes out a value, and the tables and lists that held nothing else.
func (d *document) unset(at keys) {
	if d.err == nil && d.get(at) != nil {
		if d.adopt(d.format.unset(d.text, at), at, nil); d.err == nil && d.get(at) != nil && d.list(at[:len(at)-1]) == nil {
			d.refuse(at)
		}
	}
}

// adopt takes an edited text if it has one of the values at the keys, and differs in nothing else.
func (d *document) adopt(text string, at keys, values ...any) {
	root, err := d.format.decode(text)
	if err != nil || !slices.ContainsFunc(values, func(value any) bool { return reflect.DeepEqual(pruned(root), pruned(with(d.root, at, value))) }) {
		d.refuse(at)
		return
	}
	d.text, d.root = text, root
}

func (d *document) refuse(at keys) {
	d.err = fmt.Errorf("the way it writes %s cannot be edited safely; change that by hand", strings.Join(at, "."))
}

// with returns a copy of a node that has another value at the keys.
func with(node any, at keys, value any) any {
	if len(at) == 0 {
		return value
	}
	old, _ := child(node, at[0])
	if list, ok := node.([]any); ok {
		i, _ := strconv.Atoi(at[0]) // the edit has found the item
		return slices.Replace(slices.Clone(list), i, i+1, with(old, at[1:], value))
	}
	members, _ := node.(table)
	edited := table{}
	maps.Copy(edited, members)
	edited[at[0]] = with(old, at[1:], value)
	return edited
}

// pruned returns a node without its empty tables and lists, or nil if nothing is left.
func pruned(node any) any {
	var kept [][2]any
	keep := func(key string, value any) {
		if value = pruned(value); value != nil {
			kept = append(kept, [2]any{key, value})
		}
	}
	switch node := node.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			keep(key, node[key])
		}
	case []any:
		for _, item := range node {
			keep("", item)
		}
	default:
		return node
	}
	if kept == nil {
		return nil
	}
	return kept
}

// encode writes a value as JSON, which for strings and lists of them is TOML too, and gives it as it would be decoded.
func encode(value any) (literal string, decoded any) {
	data, _ := json.Marshal(value) // strings, lists and tables cannot fail
	_ = json.Unmarshal(data, &decoded)
	return string(data), decoded
}
