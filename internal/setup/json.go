package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON that may have comments and trailing commas.
type jsonFormat struct {
	section string
	typed   bool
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

func (f jsonFormat) add(text, command string) string {
	if isBlank(text) {
		text = "{}\n"
	}
	if objectAt(text).find(f.section) < 0 {
		text = objectAt(text).insert(f.section, "{}")
	}
	text = objectAt(text, f.section).insert(serverName, "{}")
	text = objectAt(text, f.section, serverName).insert("args", "["+quote(serverVerb)+"]")
	text = objectAt(text, f.section, serverName).insert("command", quote(command))
	if f.typed {
		text = objectAt(text, f.section, serverName).insert("type", `"stdio"`)
	}
	return text
}

func (f jsonFormat) setCommand(text, command string) string {
	entry := objectAt(text, f.section, serverName)
	old := entry.members[entry.find("command")].Value
	return text[:old.StartOffset] + quote(command) + text[old.EndOffset:]
}

func (f jsonFormat) remove(text string) string {
	text = objectAt(text, f.section).cut(serverName)
	// An empty section goes too, if it stands where add puts one.
	if objectAt(text, f.section).isBare() && objectAt(text).find(f.section) == 0 {
		return objectAt(text).cut(f.section)
	}
	return text
}

// object is a JSON object and its place in a text, from its opening brace to its closing one.
type object struct {
	text        string
	open, close int
	members     []hujson.ObjectMember
	// step is the text's unit of indentation.
	step string
}

// objectAt returns the object that a path of names leads to. There must be one.
func objectAt(text string, path ...string) object {
	o := object{text: text}
	enter := func(value hujson.Value) {
		o.open, o.close, o.members = value.StartOffset, value.EndOffset-1, value.Value.(*hujson.Object).Members
	}
	root, _ := hujson.Parse([]byte(text + "\n"))
	if enter(root); len(o.members) > 0 {
		o.step = indentAt(text, o.members[0].Name.StartOffset)
	}
	o.step = cmp.Or(o.step, "  ")
	for _, name := range path {
		enter(o.members[o.find(name)].Value)
	}
	return o
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// find returns the number of a member, or -1. Of two with the same name, decoders take the last.
func (o object) find(name string) int {
	for i, member := range slices.Backward(o.members) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return i
		}
	}
	return -1
}

func (o object) isBare() bool { return isBlank(o.text[o.open+1 : o.close]) }

// insert adds a member ahead of the others, where no other line has to gain a comma.
func (o object) insert(name, value string) string {
	member, eol, outer := quote(name)+": "+value, lineBreak(o.text), indentAt(o.text, o.open)
	if o.isBare() {
		return o.text[:o.open+1] + eol + outer + o.step + member + eol + outer + o.text[o.close:]
	}
	indent := outer + o.step
	if len(o.members) > 0 {
		member, indent = member+",", indentAt(o.text, o.members[0].Name.StartOffset)
	}
	next := lineEnd(o.text, o.open)
	if rest := strings.TrimSpace(o.text[o.open+1 : next]); rest == "" || strings.HasPrefix(rest, "//") {
		return o.text[:next] + indent + member + eol + o.text[next:]
	}
	return o.text[:o.open+1] + member + o.text[o.open+1:]
}

// cut takes out a member and one comma, and its lines if it has them to itself.
func (o object) cut(name string) string {
	i, text := o.find(name), o.text
	commaOf := func(m hujson.ObjectMember) int { return m.Value.EndOffset + len(m.Value.AfterExtra) }
	start, end := o.members[i].Name.StartOffset, o.members[i].Value.EndOffset
	if comma := commaOf(o.members[i]); text[comma] == ',' {
		text = text[:comma] + text[comma+1:]
	} else if i > 0 {
		comma = commaOf(o.members[i-1])
		text, start, end = text[:comma]+text[comma+1:], start-1, end-1
	}
	if closing := o.close - len(o.text) + len(text); isBlank(text[o.open+1:start]) && isBlank(text[end:closing]) {
		start, end = o.open+1, closing
	} else if from, to := lineStart(text, start), lineEnd(text, end); isBlank(text[from:start]) && isBlank(text[end:to]) {
		start, end = from, to
	}
	return text[:start] + text[end:]
}
