package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON that may have comments and trailing commas.
type jsonFormat struct {
	// section holds the servers.
	section string
}

func (jsonFormat) decode(text string) (table, error) {
	root := table{}
	if isBlank(text) {
		return root, nil
	}
	standard, err := hujson.Standardize([]byte(text + "\n")) // a closing comment needs its line break
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(standard))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil || root == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return root, nil
}

func (f jsonFormat) set(text string, at keys, literal string) string {
	if isBlank(text) {
		text = "{}\n"
	}
	for i, key := range at {
		value, isLast := "{}", i == len(at)-1
		if isLast {
			value = literal
		}
		parent := containerAt(text, at[:i])
		if n := parent.find(key); n < 0 {
			text = parent.insert(quote(key) + ": " + value)
		} else if old := parent.items[n].value; isLast || old.Value.Kind() == 'n' { // null stands for no value
			text = text[:old.StartOffset] + value + text[old.EndOffset:]
		}
	}
	return text
}

// extend adds at the end, since Codex knows the hooks that a user trusts by their numbers.
func (jsonFormat) extend(text string, at keys, literal string) string {
	list := containerAt(text, at)
	if len(list.items) == 0 {
		return list.insert(literal)
	}
	last, closing := list.items[len(list.items)-1], lineStart(text, list.close)
	end, line := last.value.EndOffset, indentAt(text, last.start)+literal
	switch {
	case !isBlank(text[closing:list.close]):
		return text[:end] + "," + literal + text[end:]
	case text[last.comma()] == ',':
		return text[:closing] + line + "," + lineBreak(text) + text[closing:]
	}
	return text[:end] + "," + text[end:closing] + line + lineBreak(text) + text[closing:]
}

func (f jsonFormat) unset(text string, at keys) string {
	up, key := at[:len(at)-1], at[len(at)-1]
	text = containerAt(text, up).cut(key)
	// An empty section stays unless it stands where set puts one.
	if len(up) == 0 || !containerAt(text, up).isBare() || slices.Equal(up, keys{f.section}) && containerAt(text, nil).find(f.section) > 0 {
		return text
	}
	return f.unset(text, up)
}

// container is a JSON object or array and its place in a text, from its opening bracket to its closing one.
type container struct {
	text        string
	open, close int
	items       []item
	// step is the text's unit of indentation.
	step string
}

// item is a member, which starts at its name, or an element.
type item struct {
	key   string
	start int
	value hujson.Value
}

// comma returns where the item's comma stands, if it has one.
func (i item) comma() int { return i.value.EndOffset + len(i.value.AfterExtra) }

// containerAt returns the object or array that keys lead to. There must be one.
func containerAt(text string, at keys) container {
	o := container{text: text}
	enter := func(value hujson.Value) {
		o.open, o.close, o.items = value.StartOffset, value.EndOffset-1, nil
		switch value := value.Value.(type) {
		case *hujson.Object:
			for _, member := range value.Members {
				o.items = append(o.items, item{member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset, member.Value})
			}
		case *hujson.Array:
			for i, element := range value.Elements {
				o.items = append(o.items, item{strconv.Itoa(i), element.StartOffset, element})
			}
		}
	}
	root, _ := hujson.Parse([]byte(text + "\n"))
	if enter(root); len(o.items) > 0 {
		o.step = indentAt(text, o.items[0].start)
	}
	o.step = cmp.Or(o.step, "  ")
	for _, key := range at {
		enter(o.items[o.find(key)].value)
	}
	return o
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// find returns the number of an item, or -1. Of two with the same name, decoders take the last.
func (o container) find(key string) int {
	for i, item := range slices.Backward(o.items) {
		if item.key == key {
			return i
		}
	}
	return -1
}

func (o container) isBare() bool { return isBlank(o.text[o.open+1 : o.close]) }

// insert adds an item ahead of the others, where no other line has to gain a comma.
func (o container) insert(added string) string {
	eol, outer := lineBreak(o.text), indentAt(o.text, o.open)
	if o.isBare() {
		return o.text[:o.open+1] + eol + outer + o.step + added + eol + outer + o.text[o.close:]
	}
	indent := outer + o.step
	if len(o.items) > 0 {
		added, indent = added+",", indentAt(o.text, o.items[0].start)
	}
	next := lineEnd(o.text, o.open)
	if rest := strings.TrimSpace(o.text[o.open+1 : next]); rest == "" || strings.HasPrefix(rest, "//") {
		return o.text[:next] + indent + added + eol + o.text[next:]
	}
	return o.text[:o.open+1] + added + o.text[o.open+1:]
}

// cut takes out an item and one comma, and its lines if it has them to itself.
func (o container) cut(key string) string {
	i, text := o.find(key), o.text
	start, end := o.items[i].start, o.items[i].value.EndOffset
	if comma := o.items[i].comma(); text[comma] == ',' {
		text = text[:comma] + text[comma+1:]
	} else if i > 0 {
		comma = o.items[i-1].comma()
		text, start, end = text[:comma]+text[comma+1:], start-1, end-1
	}
	if closing := o.close - len(o.text) + len(text); isBlank(text[o.open+1:start]) && isBlank(text[end:closing]) {
		start, end = o.open+1, closing
	} else if from, to := lineStart(text, start), lineEnd(text, end); isBlank(text[from:start]) && isBlank(text[end:to]) {
		start, end = from, to
	}
	return text[:start] + text[end:]
}
