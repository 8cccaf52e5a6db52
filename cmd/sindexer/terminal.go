package main

import (
	"os"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// obeysEscapes reports whether file is a terminal that acts on escape sequences.
func obeysEscapes(file *os.File) bool {
	return isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// wantsColour follows https://no-color.org.
func wantsColour(file *os.File) bool { return os.Getenv("NO_COLOR") == "" && obeysEscapes(file) }
