package fuzz

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sindexer/pipeline"
)

const indexedSample = "package p\n\n// Retry calls again.\nfunc Retry(größe int) error { return backOff(größe) }\n"

func sampleRepository(tb testing.TB, text string) string {
	root := tb.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.go"), []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return root
}

func searchOnce(tb testing.TB, home, root, text string) pipeline.Results {
	engine, err := pipeline.Open(pipeline.Config{Home: home, NoWatch: true})
	if err != nil {
		tb.Fatal(err)
	}
	defer engine.Close()
	results, err := engine.Search(tb.Context(), root, pipeline.Query{Text: text})
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

// Any string is a query, and any bytes are a file.
func FuzzQueryAndText(f *testing.F) {
	f.Add(`+"back off" NOT x language:go relative_path:"a.go`, indexedSample)
	f.Add("读取 \xff a->b", "\xff\xfe\x00\xd8读\r\n")
	f.Fuzz(func(t *testing.T, query, text string) {
		if strings.TrimSpace(query) == "" || len(query) > pipeline.MaxQueryBytes {
			t.Skip()
		}
		for _, hit := range searchOnce(t, t.TempDir(), sampleRepository(t, text), query).Hits {
			if hit.EndLine-hit.StartLine != strings.Count(hit.Content, "\n") {
				t.Fatalf("the lines of %+v do not match its content", hit)
			}
		}
	})
}

// Whatever is written over a stored segment or record, the answer stays the same.
func FuzzStoredIndex(f *testing.F) {
	f.Add(uint8(0), uint16(0), []byte{1}, false)
	f.Add(uint8(1), uint16(40), []byte("\xff\xff\xff\xff"), true)
	f.Add(uint8(2), uint16(9), []byte{}, true)
	f.Fuzz(func(t *testing.T, file uint8, at uint16, patch []byte, truncate bool) {
		home, root := t.TempDir(), sampleRepository(t, indexedSample)
		want := searchOnce(t, home, root, "retry")
		stored, _ := filepath.Glob(filepath.Join(home, "indexes", "*", "*"))
		path := stored[int(file)%len(stored)]
		data, _ := os.ReadFile(path)
		start := int(at) % (len(data) + 1)
		if copy(data[start:], patch); truncate {
			data = append(data[:start], patch...)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := searchOnce(t, home, root, "retry"); want.Count != 1 || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}
