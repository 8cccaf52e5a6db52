package lang

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

// IsNamedAsText reports whether a file's name is that of a language or format that has no binary form.
func IsNamedAsText(file string) bool {
	l := OfPath(file)
	return l.Name != "" && l.binary != "*" && !lists(l.binary, strings.TrimPrefix(path.Ext(file), "."))
}

// encodings compiles the declarations of encodings. That of XML, under nil, may open a file of any language.
var encodings = sync.OnceValue(func() map[*Language]*regexp.Regexp {
	compiled := map[*Language]*regexp.Regexp{nil: regexp.MustCompile(`\A<\?xml\s[^>]*?encoding\s*=\s*["']([-\w.:]+)`)}
	for _, l := range all {
		if l.encoding != "" {
			compiled[l] = regexp.MustCompile(l.encoding)
		}
	}
	return compiled
})

// DeclaredEncodings returns the names of the encodings that a file declares at its start, the most binding first.
func DeclaredEncodings(file string, start []byte) (names []string) {
	for _, declaration := range []*regexp.Regexp{encodings()[nil], encodings()[OfPath(file)]} {
		if declaration == nil {
			continue
		}
		if found := declaration.FindSubmatch(start); found != nil {
			names = append(names, string(found[1]))
		}
	}
	return names
}

// Conventions is what the projects of all languages do, taken together, since a project mixes them.
type Conventions struct {
	// TestPrefixed lists the extensions for which a name that starts with "test_" is enough to make a file a test.
	TestPrefixed []string
	// TestFiles lists the names, without extension, that only tests have.
	TestFiles []string
	// Generated lists how the names of generated files end.
	Generated []string
}

// ProjectConventions gathers the conventions at first use.
var ProjectConventions = sync.OnceValue(func() *Conventions {
	var c Conventions
	for _, l := range all {
		c.TestPrefixed = append(c.TestPrefixed, strings.Fields(l.testPrefixed)...)
		c.TestFiles = append(c.TestFiles, strings.Fields(l.testFiles)...)
		c.Generated = append(c.Generated, strings.Fields(l.generated)...)
	}
	return &c
})

var testLines = sync.OnceValue(func() *regexp.Regexp {
	var lines []string
	for _, l := range all {
		if l.testLine != "" {
			lines = append(lines, l.testLine)
		}
	}
	return regexp.MustCompile(`^(?:` + strings.Join(lines, "|") + `)`)
})

// DeclaresTest reports whether a line of text starts a test or a suite in one of the common frameworks.
func DeclaresTest(text []byte) bool {
	// Trying each line's start is several times as fast as a search. A test's title may stand on the next line.
	for len(text) > 0 {
		text = bytes.TrimLeft(text, " \t\n")
		_, rest, _ := bytes.Cut(text, []byte("\n"))
		_, afterNext, _ := bytes.Cut(bytes.TrimLeft(rest, " \t\r\f\n"), []byte("\n"))
		if testLines().Match(text[:len(text)-len(afterNext)]) {
			return true
		}
		text = rest
	}
	return false
}
