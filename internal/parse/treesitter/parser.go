package treesitter

import (
	"bytes"
	"errors"
	"math"
	"unsafe"

	"sindexer/internal/parse/treesitter/tables"
)

// ErrWorkLimit is returned for text that would take far longer to parse than its size warrants.
var ErrWorkLimit = errors.New("parsing stopped at the work limit")

// Work is counted in units of about one byte read or one node moved.
const (
	workPerByte = 32
	baseWork    = 4 << 20
	maxTextSize = math.MaxInt32 / 4
)

// maxKeptBuffer is the size in bytes above which a buffer is not kept for the next file.
const maxKeptBuffer = 8 << 20

const byteOrderMark = "\uFEFF"

// Parser parses one file after another, in any languages, and reuses its memory.
// The zero value is ready to use. A Parser is not safe for concurrent use.
type Parser struct {
	lang        *Language
	src         []byte
	at          position // the end of the last token consumed
	token       token
	stack       []frame
	nodes       []node
	listSteps   []listStep
	firstExtra  uint32 // where the first extra starts
	work, limit int

	scans      scanHistory
	scanners   map[*Language]Scanner
	conflicts  []conflictHistory // by conflict
	recognizer recognizer
	glr        glr
	recovery   recovery
	tree       Tree
}

// Parse returns the syntax tree of src, which is valid until the next call. Syntax errors become error nodes;
// the only error returned is ErrWorkLimit.
func (p *Parser) Parse(lang *Language, src []byte) (*Tree, error) {
	if len(src) > maxTextSize {
		return nil, ErrWorkLimit
	} else if lang.byHand != nil {
		return p.build(lang, src), nil
	}
	p.reset(lang, src)
	for !p.run() {
		if p.exhausted() {
			return nil, ErrWorkLimit
		}
		if p.recovery.resolve() == accepted {
			break
		}
	}
	p.finishRoot(uint32(len(src)))
	p.tree.reset(lang, p.nodes, p.recovery.errors > 0)
	p.src = nil
	return &p.tree, nil
}

func (p *Parser) reset(lang *Language, src []byte) {
	p.lang, p.src, p.at, p.firstExtra = lang, src, position{}, math.MaxUint32
	if bytes.HasPrefix(src, []byte(byteOrderMark)) {
		p.at.pos = uint32(len(byteOrderMark))
	}
	p.work, p.limit = 0, baseWork+workPerByte*len(src)
	p.stack = append(recycle(p.stack), frame{state: tables.StartState, end: p.at})
	p.nodes, p.listSteps = recycle(p.nodes), recycle(p.listSteps)
	// Forgetting the conflicts makes the tree of a broken file independent of the files before it.
	p.conflicts = append(p.conflicts[:0], make([]conflictHistory, len(lang.g.Conflicts))...)
	p.scans.reset(p.scanner(lang))
	p.recognizer.reset(p)
	p.glr.reset(p)
	p.recovery.reset(p)
}

func (p *Parser) scanner(lang *Language) Scanner {
	if lang.newScanner != nil && p.scanners[lang] == nil {
		if p.scanners == nil {
			p.scanners = map[*Language]Scanner{}
		}
		p.scanners[lang] = lang.newScanner()
	}
	return p.scanners[lang]
}

func (p *Parser) exhausted() bool { return p.work > p.limit }

// run reports whether the text is accepted. If not, it has stopped at a syntax error at p.token, or at the work limit.
func (p *Parser) run() bool {
	l, t := p.lang, &p.token
	state := p.top().state
	for !p.exhausted() {
		p.lex(t, state, p.at)
		action := l.action(state, t.symbol)
		if action.IsReduce() && t.kind != noToken {
			action = p.reduce(action, t.symbol)
		}
		if action.IsShift() {
			state = uint16(action)
			p.shift(t, state)
			continue
		}
		if result := p.consume(action); result != advanced {
			return result == accepted
		}
		state = p.top().state
	}
	return false
}

// consume takes the parser over its token, in all the cases that are less common than reductions and a shift.
func (p *Parser) consume(action tables.Action) verdict {
	l, t := p.lang, &p.token
	for {
		switch {
		case action == tables.ShiftExtra:
			p.shiftExtra(t)
			return advanced
		case action.IsShift():
			p.shift(t, uint16(action))
			return advanced
		case action.IsReduce() && t.kind == noToken:
			p.reduceOnce(action)
			p.finishExtra()
			return advanced
		case action.IsReduce():
			action = p.reduce(action, t.symbol)
		case action.IsConflict():
			if action = p.settle(action); action == 0 {
				return p.glr.run()
			}
		case action == tables.Accept:
			return accepted
		case l.demoteKeyword(t, p.top().state):
			action = l.action(p.top().state, t.symbol)
		default:
			return failed
		}
	}
}

// recycle empties a buffer for the next file, and lets go of one that an outsized file has inflated.
func recycle[T any](buffer []T) []T {
	if uintptr(cap(buffer))*unsafe.Sizeof(*new(T)) > maxKeptBuffer {
		return nil
	}
	return buffer[:0]
}
