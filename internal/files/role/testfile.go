package role

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
)

var (
	// These endings of a name, less its extension, are left to tests.
	testEndings = []string{"_test", "_tests", ".test", ".spec", "_unittest", ".test-d"}
	// These are also the ends of ordinary names, such as hit-test.ts, PodSpec.java and CipherSuite.cs.
	doubtfulEndings = []string{"-test", "_spec", "Spec", "Suite"}
)

// isTest judges a file by its name and, where ordinary code may have that name too, by whether it declares a test.
func isTest(file string, text []byte) bool {
	extension, conventions := path.Ext(file), lang.ProjectConventions()
	stem := strings.TrimSuffix(path.Base(file), extension)
	prefixed := strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-")
	suffixed := hasEnding(stem, []string{"Test", "Tests"})
	switch {
	case hasEnding(stem, testEndings), stem == "tests", slices.Contains(conventions.TestFiles, stem),
		prefixed && slices.Contains(conventions.TestPrefixed, strings.ToLower(strings.TrimPrefix(extension, "."))),
		suffixed && !strings.Contains("/"+file, "/src/main/"):
		return true
	case prefixed, suffixed, hasEnding(stem, doubtfulEndings):
		return lang.DeclaresTest(text)
	}
	return false
}
