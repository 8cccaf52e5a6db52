package scanners

import "sindexer/internal/parse/treesitter"

const (
	cppRawDelimiter = iota
	cppRawContent
)

// cppMaxDelimiter is the standard's limit on the length of a raw string's delimiter.
const cppMaxDelimiter = 16

// CPP returns a scanner for C++.
func CPP() treesitter.Scanner { return newScanner[cpp]() }

// cpp reads raw strings, R"delimiter(content)delimiter".
type cpp struct{ delimiter span }

func (c *cpp) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(cppRawContent):
		end := in.until(pos, ")")
		for !in.atEnd(end) && !c.closesAt(in, end+1) {
			end = in.until(end+1, ")")
		}
		return emit(cppRawContent, pos, end)
	case !valid.Has(cppRawDelimiter):
		return none()
	case in.at(pos-1) == ')' && c.closesAt(in, pos):
		end := pos + c.delimiter.len()
		c.delimiter = span{}
		return emitText(cppRawDelimiter, pos, end)
	}
	for i := pos; i <= pos+cppMaxDelimiter && !in.is(i, space) && !in.atAny(i, `\)`); i++ {
		if in.at(i) == '(' {
			if i == pos {
				break // the grammar has a rule of its own for an empty delimiter
			}
			c.delimiter = span{pos, i}
			return emit(cppRawDelimiter, pos, i)
		}
	}
	return none()
}

func (c *cpp) closesAt(in *input, i int) bool {
	n := c.delimiter.len()
	return in.shared(i, c.delimiter) == n && in.at(i+n) == '"'
}

func (c *cpp) AppendState(dst []byte) []byte {
	return appendInts(dst, c.delimiter.start, c.delimiter.end)
}

func (c *cpp) SetState(state []byte) {
	r := stateReader(state)
	c.delimiter = r.span()
}
