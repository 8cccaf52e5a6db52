// Package scanners recognises the tokens that tree-sitter grammars leave to code: indentation, heredocs, raw
// strings, implied semicolons and the like. A scanner's token constants follow its grammar's externals list.
package scanners

import "sindexer/parse/treesitter"

// For returns the constructor of a grammar's scanner, or nil if the grammar has none.
func For(grammar string) func() treesitter.Scanner {
	return nil
}
