package server

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

func TestNavigationToolsAnswerInText(t *testing.T) {
	c, root := connect(t, testOptions(t)), repository(t, "a.py", "def retry():\n    return 1\n\ndef fetch():\n    retry()\n")
	ask := func(tool string, arguments object, want string) string {
		t.Helper()
		maps.Copy(arguments, object{"path": root, "max_tokens": "200"})
		result, text := c.call(tool, arguments)
		if result.IsError || result.StructuredContent != nil || !strings.Contains(text, want) {
			t.Fatalf("%s %v gave\n%s", tool, arguments, text)
		}
		return text
	}
	found := ask("find_symbol", object{"name": "ret", "prefix": true, "kind": "function"}, "1|def retry()")
	ask("get_chunk", object{"id": regexp.MustCompile(`\b[0-9a-f]{16}\b`).FindString(found)}, "2|    return 1\n")
	ask("find_references", object{"name": "retry", "relation": "callers"}, "5|retry()\n")
	ask("explore", object{"target": "a.py", "offset": 1}, "showing 2-2")
	c.fails("find_symbol", object{"path": root}, "name is empty")
}
