package tables

import (
	"encoding/binary"
	"errors"
	"strings"
	"unsafe"
)

// The encoding is a run of sections, each a length and the memory image of a slice, padded to this alignment.
// Decoding therefore copies nothing. Images are little-endian, as are all machines that the product runs on.
const alignment = 8

// ErrMalformed is returned for data that Encode did not write.
var ErrMalformed = errors.New("malformed grammar tables")

// Encode returns the grammar's encoding.
func (g *Grammar) Encode() []byte {
	c := codec{writing: true}
	g.transfer(&c)
	return c.data
}

// Decode returns a grammar that shares memory with data, which must be aligned as a large allocation is.
func Decode(data []byte) (*Grammar, error) {
	g, c := new(Grammar), codec{data: data}
	g.transfer(&c)
	if c.failed || len(c.data) != 0 {
		return nil, ErrMalformed
	}
	return g, nil
}

// codec writes or reads sections, so that their order is spelled out only once.
type codec struct {
	data            []byte
	writing, failed bool
}

func (g *Grammar) transfer(c *codec) {
	header := []Header{g.Header}
	if section(c, &header); len(header) != 1 {
		c.failed = true
		return
	}
	g.Header = header[0]
	c.names(&g.SymbolNames)
	c.names(&g.FieldNames)
	section(c, &g.Symbols)
	section(c, &g.States)
	section(c, &g.Actions)
	section(c, &g.Gotos)
	section(c, &g.Rules)
	section(c, &g.Labels)
	section(c, &g.Conflicts)
	section(c, &g.Externals)
	section(c, &g.ExternalSets)
	section(c, &g.ReservedSets)
	for _, lexer := range []*Lexer{&g.Lexer, &g.Keywords} {
		section(c, &lexer.Steps)
		section(c, &lexer.Accepts)
		section(c, &lexer.AtEnd)
		section(c, &lexer.RangeStarts)
		section(c, &lexer.RangeClass)
		section(c, &lexer.WideSteps)
	}
}

func (c *codec) names(names *[]string) {
	joined := []byte(strings.Join(*names, "\x00"))
	section(c, &joined)
	*names = strings.Split(string(joined), "\x00")
}

// section transfers a slice whose elements have neither pointers nor padding.
func section[T any](c *codec, slice *[]T) {
	size := int(unsafe.Sizeof(*new(T)))
	if c.writing {
		c.write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*slice))), len(*slice)*size))
		return
	}
	*slice = nil
	if image := c.read(); len(image) > 0 {
		*slice = unsafe.Slice((*T)(unsafe.Pointer(&image[0])), len(image)/size)
	}
}

func (c *codec) write(image []byte) {
	c.data = binary.LittleEndian.AppendUint64(c.data, uint64(len(image)))
	c.data = append(c.data, image...)
	c.data = append(c.data, make([]byte, -len(image)&(alignment-1))...)
}

func (c *codec) read() []byte {
	if len(c.data) < alignment || len(c.data)%alignment != 0 {
		c.failed = true
		return nil
	}
	// Reading in the machine's own order makes a big-endian machine fail here, and not while parsing.
	size, rest := binary.NativeEndian.Uint64(c.data), c.data[alignment:]
	if size > uint64(len(rest)) {
		c.failed = true
		return nil
	}
	c.data = rest[(size+alignment-1)&^(alignment-1):]
	return rest[:size]
}
