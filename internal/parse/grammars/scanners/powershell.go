package scanners

import "sindexer/internal/parse/treesitter"

const psStatementEnd = 0

// PowerShell returns a scanner for PowerShell.
func PowerShell() treesitter.Scanner { return newScanner[powershell]() }

// powershell finds the ends of statements, which are empty tokens.
type powershell struct{ stateless }

func (powershell) scan(in *input, pos int, _ tokenSet) token {
	i := in.skip(pos, inlineSpace)
	ends := in.atEnd(i) || in.atAny(i, ";)}")
	if in.at(i) == '\n' { // A pipeline goes on if the next line starts with a bar.
		ends = in.at(in.skip(i+1, inlineSpace)) != '|'
	}
	return emitIf(ends, psStatementEnd, pos, pos)
}
