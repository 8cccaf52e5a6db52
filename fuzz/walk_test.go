package fuzz

import (
	"slices"
	"strings"
	"testing"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/gitindex"
	"sindexer/internal/files/ignore"
	"sindexer/internal/files/secret"
)

func FuzzIgnoreFile(f *testing.F) {
	f.Add("*.o\n!/a/**/b[[:digit:]x-z]?/\n\\#c\\ ", "a/x/b1c", false)
	f.Add("\xff\xfeA\x00", "a", true)
	f.Fuzz(func(t *testing.T, rules, path string, fold bool) {
		list := ignore.Parse([]byte(rules), fold)
		if list == nil || len(rules) > 4096 || len(path) > 4096 {
			return
		}
		list.IncludesInside(path)
		verdict := list.Match(path, true)
		if verdict == ignore.Unmatched && list.Match(path, false) != ignore.Unmatched {
			t.Error("a pattern matches the file but not a folder of that name")
		}
		if fold && verdict != list.Match(ignore.Fold(path), true) {
			t.Error("the case of the path counts")
		}
	})
}

func FuzzGitIndex(f *testing.F) {
	fixed, hash := strings.Repeat("\x00", 62), strings.Repeat("\x01", gitindex.SHA1)
	whole := "DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + fixed + "a/b\x00\x00\x00\x00\x00\x00\x00" + hash
	compressed := "DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + fixed + "\x00a/b\x00" + fixed + "\x01c\x00"
	bitmap := "\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00"
	f.Add(whole, "")
	f.Add(compressed+"link\x00\x00\x00\x4c"+hash+bitmap+bitmap+hash, whole)
	f.Fuzz(func(t *testing.T, own, shared string) {
		index, err := gitindex.Read(func(name string) ([]byte, error) {
			if name == "index" {
				return []byte(own), nil
			}
			return []byte(shared), nil
		}, gitindex.SHA1)
		for path := range gitindex.Diff(gitindex.Index{}, index) {
			if err != nil || !index.Has(path) && !index.HasInside(path) {
				t.Errorf("%q is listed but not found (%v)", path, err)
			}
		}
	})
}

func FuzzGitConfig(f *testing.F) {
	f.Add("[core]\nexcludesFile = \"~/a\\\\b\" ; c\nignoreCase\n[includeIf \"gitdir:x/\"]\npath = y\\\nz")
	f.Fuzz(func(t *testing.T, text string) {
		reads := 0
		config := gitconfig.Load("/x/.git", "/x/.git", func(string) []byte {
			if reads++; reads > 20 {
				return nil
			}
			return []byte(text)
		})
		if config.IgnoreCase && !strings.Contains(strings.ToLower(text), "ignorecase") {
			t.Error("a setting came from nowhere")
		}
	})
}

func FuzzSecrets(f *testing.F) {
	f.Add("a.go", []byte("k = \"-----BEGIN PRIVATE"+" KEY-----\\nQUJDREVGR0hJSktMTU5PUA\\/\nYQ==\n-----END PRIVATE KEY-----\""))
	f.Add("a.json", []byte(`{"auths": {"a": {"auth": "b"}}, "args": ["--token", "a://b:c@d", "Basic YTpiYWNkZWZnaDEy"]}`))
	f.Add("a.yaml", []byte("data:\n  a: |\n    b\nkind: Secret\nenv:\n- name: PASSWORD\n  value: c\nrun: curl -u a:b c:d@tcp(e)"))
	f.Add("a.xml", []byte(`<password><![CDATA[a]]></password><add key="ApiKey" value="Pwd=b;"/>`))
	f.Fuzz(func(t *testing.T, path string, text []byte) {
		secret.Content(text)
		masked := slices.Clone(text)
		secret.Mask(path, masked)
		for i, c := range masked {
			if c != text[i] && (c != '*' || text[i] == '\n' || text[i] == '\r') {
				t.Fatalf("byte %d changed from %q to %q", i, text[i], c)
			}
		}
	})
}
