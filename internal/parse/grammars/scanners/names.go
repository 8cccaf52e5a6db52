package scanners

import "sindexer/internal/parse/treesitter"

// Bash returns a scanner for its grammar.
func Bash() treesitter.Scanner { return For("bash")() }

// Kotlin returns a scanner for its grammar.
func Kotlin() treesitter.Scanner { return For("kotlin")() }

// Lua returns a scanner for its grammar.
func Lua() treesitter.Scanner { return For("lua")() }

// Python returns a scanner for its grammar.
func Python() treesitter.Scanner { return For("python")() }

// Ruby returns a scanner for its grammar.
func Ruby() treesitter.Scanner { return For("ruby")() }

// Rust returns a scanner for its grammar.
func Rust() treesitter.Scanner { return For("rust")() }

// Scala returns a scanner for its grammar.
func Scala() treesitter.Scanner { return For("scala")() }

// Swift returns a scanner for its grammar.
func Swift() treesitter.Scanner { return For("swift")() }

// CPP returns a scanner for its grammar.
func CPP() treesitter.Scanner { return For("cpp")() }

// CSharp returns a scanner for its grammar.
func CSharp() treesitter.Scanner { return For("csharp")() }

// JavaScript returns a scanner for its grammar.
func JavaScript() treesitter.Scanner { return For("javascript")() }

// PHP returns a scanner for its grammar.
func PHP() treesitter.Scanner { return For("php")() }

// TypeScript returns a scanner for its grammar.
func TypeScript() treesitter.Scanner { return For("typescript")() }
