package unity

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// Unity writes a small, regular subset of YAML under tags that YAML libraries reject, so it is read line by line.

const (
	// maxField is the length beyond which a field's value is cut.
	maxField = 16 << 10
	// topColumn is where the keys of a document's own fields stand.
	topColumn = 2
)

// field is a "key: value" or a list item, with the lines that continue its value joined to it.
type field struct {
	text []byte
	// lead is the indentation with any list dashes. An item that is only a value has no key.
	lead, key, value []byte
	line             int
}

func (f *field) isTop() bool { return len(f.lead) == topColumn && f.lead[0] == ' ' }

// split sets the parts of the field from its text.
func (f *field) split() {
	column := indentOf(f.text)
	for column+1 < len(f.text) && f.text[column] == '-' && f.text[column+1] == ' ' {
		column += 2
	}
	f.lead, f.key, f.value = f.text[:column], nil, f.text[column:]
	if len(f.value) == 0 || f.value[0] == '{' || f.value[0] == '"' || f.value[0] == '\'' {
		return
	}
	if colon := bytes.IndexByte(f.value, ':'); colon > 0 && (colon+1 == len(f.value) || f.value[colon+1] == ' ') {
		f.key, f.value = f.value[:colon], f.value[min(colon+2, len(f.value)):]
	}
}

// continuesOn reports whether a line carries on the field's value.
func (f *field) continuesOn(line []byte) bool {
	if len(f.value) == 0 || len(f.lead) == 0 {
		return false
	}
	column, indent := len(f.lead), indentOf(line)
	if f.key == nil {
		column -= len("- ")
	}
	// The quote that closes a text with a final line break stands in the first column.
	return indent > column || len(line) == 0 || line[0] == '\''
}

func indentOf(line []byte) int {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent
}

// eachField calls visit with each field of a stream, valid during the call, until it fails.
func eachField(in *bufio.Reader, visit func(*field) error) error {
	var f field
	for number := 1; ; number++ {
		line, err := in.ReadSlice('\n')
		line = bytes.TrimRight(line, "\r\n ")
		if f.continuesOn(line) {
			f.extend(line[indentOf(line):])
		} else if len(line) > 0 {
			if err := visitIfSet(&f, visit); err != nil {
				return err
			}
			f.text, f.line = append(f.text[:0], line[:min(len(line), maxField)]...), number
			f.split()
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		if errors.Is(err, io.EOF) {
			return visitIfSet(&f, visit)
		} else if err != nil {
			return err
		}
	}
}

func visitIfSet(f *field, visit func(*field) error) error {
	if f.line == 0 {
		return nil
	}
	return visit(f)
}

func (f *field) extend(more []byte) {
	if room := maxField - len(f.text); len(more) > 0 && room > 0 {
		start := len(f.text) - len(f.value)
		f.text = append(append(f.text, ' '), more[:min(len(more), room)]...)
		f.value = f.text[start:]
	}
}

// reference is a value such as {fileID: 11500000, guid: 5608…, type: 3}. Without a GUID it points into its own file.
type reference struct {
	id   int64
	guid []byte
}

func (r reference) isNull() bool { return r.id == 0 && r.guid == nil }

func parseReference(value []byte) (r reference, ok bool) {
	rest, ok := bytes.CutPrefix(value, []byte("{fileID: "))
	end := bytes.IndexAny(rest, ",}")
	if !ok || end < 0 {
		return r, false
	}
	r.id, _ = strconv.ParseInt(string(rest[:end]), 10, 64)
	if guid, ok := bytes.CutPrefix(rest[end:], []byte(", guid: ")); ok && startsWithGUID(guid) {
		r.guid = guid[:guidLength]
	}
	return r, true
}

// appendScalar appends a value without its quotes. Unity escapes all that is not ASCII, which no query would match.
func appendScalar(dst, value []byte) []byte {
	if len(value) < 2 || value[0] != value[len(value)-1] || value[0] != '\'' && value[0] != '"' {
		return append(dst, value...)
	}
	inner := value[1 : len(value)-1]
	if value[0] == '\'' {
		return append(dst, bytes.ReplaceAll(inner, []byte("''"), []byte("'"))...)
	}
	for {
		plain, escape, found := bytes.Cut(inner, []byte(`\`))
		if dst = append(dst, plain...); !found {
			return dst
		}
		r, size := unescape(escape)
		if low, ok := bytes.CutPrefix(escape[size:], []byte(`\`)); ok && utf16.IsSurrogate(r) {
			second, more := unescape(low)
			r, size = utf16.DecodeRune(r, second), size+1+more
		}
		dst, inner = utf8.AppendRune(dst, r), escape[size:]
	}
}

// unescape reads what follows a backslash. The escape of a control character is kept, so that a value stays one line.
func unescape(escape []byte) (r rune, size int) {
	if len(escape) == 0 {
		return '\\', 0
	}
	switch escape[0] {
	case '"', '\\', '/', ' ':
		return rune(escape[0]), 1
	case 'x':
		size = len("xFF")
	case 'u':
		size = len("uFFFF")
	case 'U':
		size = len("U0010FFFF")
	}
	if size > 0 && size <= len(escape) {
		if code, err := strconv.ParseUint(string(escape[1:size]), 16, 31); err == nil && code >= ' ' {
			return rune(code), size
		}
	}
	return '\\', 0
}
