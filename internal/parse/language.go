package parse

import "sindexer/internal/parse/lang"

// LanguageOf returns the natural name of the language or format that a file's name indicates, or "".
func LanguageOf(path string) string { return lang.OfPath(path).Name }

// CategoryOf returns the category that a file's name indicates.
func CategoryOf(path string) Category { return lang.OfPath(path).Category }

// LanguageMatches is lang.Matches.
func LanguageMatches(label, wanted string) bool { return lang.Matches(label, wanted) }
