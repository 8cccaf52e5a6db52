package role

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// These endings of a name, less its extension, are left to tests.
	testEndings = []string{"_test", "_tests", ".test", ".spec", "_unittest", ".test-d"}
	// These are also the ends of ordinary names, such as hit-test.ts, PodSpec.java and CipherSuite.cs.
	doubtfulEndings = []string{"-test", "_spec", "Spec", "Suite"}
	// In these languages a test needs no framework, or the framework finds it by a name that starts with "test".
	prefixedExtensions = []string{".py", ".c", ".h", ".cc", ".cpp", ".cxx", ".rb", ".sh", ".bash", ".lua", ".r", ".m", ".f90", ".vim", ".pl"}
)

// declaresTest matches a line that starts a test or a suite in one of the common frameworks.
var declaresTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:` +
		`(?:RSpec\.|Deno\.|QUnit\.)?(?:describe|context|suite|it|test)(?:\.\w+)*[ (]\s*(?:["'` + "`" + `]|[A-Z][\w:]* do\b)` +
		`|RSpec\.describe|@(?:Parameterized)?Test\b|\[(?:Test|TestMethod|TestCase|Fact|Theory)\b|#\[(?:\w+::)?test\b` +
		`|(?:async )?def test_|func Test[A-Z_]|(?:public )?func(?:tion)? test[A-Z_]\w*\(\)|TEST(?:_[FP]|_CASE)?\(|\((?:ert-)?deftest |spec ::` +
		`|(?:\w+ )*(?:class|object) \w+.*(?:extends|:) *[\w.]*(?:Spec|Suite|Specification|TestCase)\b)`)
})

// isTest judges a file by its name and, where ordinary code may have that name too, by whether it declares a test.
func isTest(file string, text []byte) bool {
	extension := path.Ext(file)
	stem := strings.TrimSuffix(path.Base(file), extension)
	prefixed := strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-")
	suffixed := hasEnding(stem, []string{"Test", "Tests"})
	switch {
	case hasEnding(stem, testEndings), stem == "tests", stem == "conftest",
		prefixed && slices.Contains(prefixedExtensions, strings.ToLower(extension)),
		suffixed && !strings.Contains("/"+file, "/src/main/"):
		return true
	case prefixed, suffixed, hasEnding(stem, doubtfulEndings):
		return declaresTest().Match(text)
	}
	return false
}
