package scanners

import "encoding/binary"

// maxDepth bounds every stack, and with it the cost of saving a state.
const maxDepth = 128

// stack holds the constructs that are open, innermost last.
type stack[T any] []T

// push forgets the outermost entry of a full stack. Refusing instead would let the strings that a broken file
// leaves open block all later ones.
func (s *stack[T]) push(v T) {
	if len(*s) == maxDepth {
		s.dropFirst()
	}
	*s = append(*s, v)
}

func (s *stack[T]) pop() { *s = (*s)[:len(*s)-1] }

func (s *stack[T]) dropFirst() { *s = append((*s)[:0], (*s)[1:]...) }

// top returns the innermost entry, or nil.
func (s *stack[T]) top() *T {
	if len(*s) == 0 {
		return nil
	}
	return &(*s)[len(*s)-1]
}

// appendInts encodes a state's fields, none of them negative.
func appendInts(dst []byte, values ...int) []byte {
	for _, v := range values {
		dst = binary.AppendUvarint(dst, uint64(v))
	}
	return dst
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// stateReader decodes what appendInts wrote. Past the end it yields zeros, so an empty state is the zero value.
type stateReader []byte

func (r *stateReader) more() bool { return len(*r) > 0 }

func (r *stateReader) int() int {
	v, n := binary.Uvarint(*r)
	if n <= 0 {
		*r = nil
		return 0
	}
	*r = (*r)[n:]
	return int(v)
}

func (r *stateReader) bool() bool { return r.int() != 0 }

func (r *stateReader) span() span { return span{r.int(), r.int()} }

// stateless is the state of a language that needs none.
type stateless struct{}

func (stateless) AppendState(dst []byte) []byte { return dst }

func (stateless) SetState([]byte) {}

// fence is the state of a language that only remembers how wide the open raw string's delimiter is.
type fence struct{ width int }

func (f *fence) AppendState(dst []byte) []byte { return appendInts(dst, f.width) }

func (f *fence) SetState(state []byte) {
	r := stateReader(state)
	f.width = r.int()
}
