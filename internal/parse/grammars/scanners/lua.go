package scanners

import "sindexer/internal/parse/treesitter"

// Comments and strings in long brackets each have three tokens, in the same order.
const (
	luaCommentStart = iota
	luaCommentContent
	luaCommentEnd
	luaStringStart
	luaStringContent
	luaStringEnd
)

// Lua returns a scanner for Lua.
func Lua() treesitter.Scanner { return newScanner[lua]() }

// lua reads long brackets, [==[ and ]==]. Its fence counts the equals signs of the open one.
type lua struct{ fence }

func (l *lua) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(luaStringContent):
		return l.content(in, pos, luaStringContent)
	case valid.Has(luaCommentContent):
		return l.content(in, pos, luaCommentContent)
	case valid.Has(luaStringEnd):
		return l.close(in, pos, luaStringEnd)
	case valid.Has(luaCommentEnd):
		return l.close(in, pos, luaCommentEnd)
	}
	switch i := in.skip(pos, space); {
	case valid.Has(luaCommentStart) && in.has(i, "--["):
		return l.open(in, i, i+len("--"), luaCommentStart)
	case valid.Has(luaStringStart) && in.at(i) == '[':
		return l.open(in, i, i, luaStringStart)
	}
	return none()
}

func (l *lua) open(in *input, start, bracket, kind int) token {
	level := in.count(bracket+1, '=')
	if in.at(bracket+1+level) != '[' {
		return none()
	}
	l.width = level
	return emit(kind, start, bracket+level+2)
}

func (l *lua) content(in *input, pos, kind int) token {
	end := in.until(pos, "]")
	for !in.atEnd(end) && !l.closesAt(in, end) {
		end = in.until(end+1, "]")
	}
	return emitIf(!in.atEnd(end), kind, pos, end)
}

func (l *lua) close(in *input, pos, kind int) token {
	if !l.closesAt(in, pos) {
		return none()
	}
	end := pos + l.width + 2
	l.width = 0
	return emit(kind, pos, end)
}

func (l *lua) closesAt(in *input, i int) bool {
	return in.at(i) == ']' && in.count(i+1, '=') == l.width && in.at(i+1+l.width) == ']'
}
