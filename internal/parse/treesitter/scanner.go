package treesitter

// TokenSet holds a grammar's external tokens: bit i stands for the i-th entry of its externals list.
type TokenSet uint64

// Has reports whether external token i is in the set.
func (s TokenSet) Has(i int) bool { return s&(1<<uint(i)) != 0 }

// Token is an external token: its place in the externals list and its byte range.
// Bytes between the scan position and Start are skipped as white space.
type Token struct {
	Kind       int
	Start, End int
}

// Scanner recognises the tokens that a grammar's tables leave to code, such as indentation or heredocs.
type Scanner interface {
	// Scan looks for one of the valid tokens at src[pos:]. When it finds none it must leave its state as it was,
	// which lets the parser save and restore state only where parse versions fork.
	Scan(src []byte, pos int, valid TokenSet) (Token, bool)
	// AppendState appends the scanner's state to dst. Equal states give equal bytes.
	AppendState(dst []byte) []byte
	// SetState restores what AppendState gave. An empty state is the one at the start of a file.
	SetState(state []byte)
	// Reset readies the scanner for a new text: it returns to the start state and forgets what it has read.
	Reset()
}
