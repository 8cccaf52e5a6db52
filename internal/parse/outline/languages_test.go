package outline_test

import (
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/outline"
)

func init() {
	outline.ReaderOf = func(name string) *outline.Reader { return lang.Named(name).Reader() }
}
