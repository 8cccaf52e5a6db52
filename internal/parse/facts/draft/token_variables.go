package draft

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
)

// A local is a variable that tokens declare, and whose scope has not ended yet.
type local struct {
	name  span
	value Expr
	// from is where it is visible, or zero while its statement lasts. depth counts the brackets around it.
	from  uint32
	depth int
	// isParameter says that it ends with its closure.
	isParameter bool
}

// declares notes a word that is the name in "let a" or a closure's parameter, and reports whether it is.
func (r *tokenReader) declares(word, introducer span) bool {
	before, rest := r.source[:chars.TrimSpace(r.source, 0, word.Start)], r.source[word.End:]
	text, previous := string(word.Of(r.source)), string(introducer.Of(r.source))
	if len(r.tokens) == 0 || len(before) == 0 || chars.IsUpper(text[0]) || text == "mut" || text == "ref" || chars.HasPrefix(rest, "::") {
		return false
	}
	v := local{name: word, value: r.declaredType(word.End), depth: len(r.tokens)}
	switch {
	case previous == "let" || chars.HasSuffix(before, "let mut"):
	case r.parameter > 0 && len(r.tokens) == r.closureDepth && (chars.HasSuffix(before, "|") || chars.HasSuffix(before, ",") || chars.HasSuffix(before, "|mut") || chars.HasSuffix(before, ", mut")):
		v.from, v.isParameter = word.End, true
		if call := r.tokens[len(r.tokens)-1]; v.value == 0 && call.op == facts.Call && !call.isMacro {
			v.value = r.Add(facts.Expr{Op: facts.Parameter, A: call.operand, N: min(call.commas, 255)<<8 | int32(min(r.parameter-1, 255))})
		}
	default:
		return false
	}
	r.locals = append(r.locals, v)
	return true
}

// declaredType returns a value of the type in ": &a::B" at an offset, if that is a plain path.
func (r *tokenReader) declaredType(at uint32) Expr {
	rest, ok := bytes.CutPrefix(r.source[at:], []byte(": "))
	rest = bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("&")), []byte("mut "))
	path := span{Start: chars.Size(r.source) - chars.Size(rest)}
	for path.End = path.Start; ok && int(path.End) < len(r.source) && (chars.IsWordByte(r.source[path.End]) || r.source[path.End] == ':'); {
		path.End++
	}
	if after := bytes.TrimLeft(r.source[path.End:], " "); path.Empty() || len(after) == 0 || bytes.IndexByte([]byte(",|=;"), after[0]) < 0 {
		return 0
	}
	return r.Apply(facts.Instance, r.Path(0, path, AsType))
}

// punctuate reads a comma, a semicolon or a bar.
func (r *tokenReader) punctuate(text []byte, at uint32) {
	depth := len(r.tokens)
	switch c := text[at]; {
	case depth == 0:
	case c == '|':
		before := text[:chars.TrimSpace(text, 0, at)]
		opens := r.parameter == 0 && len(before) > 0 && (bytes.IndexByte([]byte("(,="), before[len(before)-1]) >= 0 || chars.HasSuffix(before, "move"))
		if r.parameter, r.closureDepth = 0, depth; opens {
			r.parameter = 1
		}
	case c == ',' && r.parameter > 0:
		if depth == r.closureDepth {
			r.parameter++
		}
	default:
		r.parameter = 0
		for last := len(r.locals) - 1; last >= 0 && r.locals[last].isParameter && r.locals[last].depth == depth; last-- {
			r.endLocal(at)
		}
		if last := len(r.locals) - 1; c == ',' {
			r.tokens[depth-1].commas++
		} else if last >= 0 && r.locals[last].from == 0 && r.locals[last].depth == depth {
			r.locals[last].from, r.locals[last].value = at, r.FirstKnown(r.locals[last].value, r.chain)
		}
	}
}

// endLocals declares the variables of the innermost bracket, which closes at an offset.
func (r *tokenReader) endLocals(at uint32) {
	for len(r.locals) > 0 && r.locals[len(r.locals)-1].depth >= len(r.tokens) {
		r.endLocal(at)
	}
}

func (r *tokenReader) endLocal(at uint32) {
	v := r.locals[len(r.locals)-1]
	if r.locals = r.locals[:len(r.locals)-1]; v.from != 0 {
		scope := span{Start: v.from, End: at}
		r.Declare(facts.NameOf(v.name.Of(r.source)), v.name.Start, Variable{Scope: scope, Holds: scope, Value: v.value})
	}
}
