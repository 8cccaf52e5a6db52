package lang

import (
	"strings"
	"sync"
	"testing"

	"sindexer/internal/parse/treesitter"
)

func TestConcurrentLoadsShareOneGrammar(t *testing.T) {
	l := &Language{Name: Lua.Name, rules: Lua.rules, scanner: Lua.scanner}
	var loaded [4]*treesitter.Language
	var group sync.WaitGroup
	for i := range loaded {
		group.Go(func() { loaded[i], _ = l.Grammar() })
	}
	group.Wait()
	for _, grammar := range loaded {
		if grammar == nil || grammar != loaded[0] {
			t.Fatal(loaded)
		}
	}
}

func TestALanguageWithoutGrammarIsNamed(t *testing.T) {
	if _, err := Named("cobol").Program(); err == nil || !strings.Contains(err.Error(), "cobol") {
		t.Errorf("got %v, want an error that names the language", err)
	}
}

func TestFileNamesAndAliasesHaveOneLanguage(t *testing.T) {
	seen := map[[2]string]string{}
	for _, l := range all {
		for sort, list := range map[string]string{"name": l.Name + " " + l.aliases, "file": l.files, "interpreter": l.interpreters} {
			for word := range strings.FieldsSeq(list) {
				if other, ok := seen[[2]string{sort, word}]; ok {
					t.Errorf("the %s %s belongs to both %s and %s", sort, word, other, l.Name)
				}
				seen[[2]string{sort, word}] = l.Name
			}
		}
	}
}

func TestDeclaredEncodings(t *testing.T) {
	const comment = "#!/bin/x\n# -*- coding: koi8-r -*-\n"
	for _, c := range []struct{ file, text, want string }{
		{"a.py", comment, "koi8-r"}, {"a.sh", comment, ""}, {"a.css", `@charset "gbk";`, "gbk"},
		{"a.html", `<?xml version="1.0" encoding="big5"?><meta charset="gbk">`, "big5 gbk"},
	} {
		if got := strings.Join(DeclaredEncodings(c.file, []byte(c.text)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}
