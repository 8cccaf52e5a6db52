package pipeline_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/export"
	"sindexer/pipeline"
)

func (f *fixture) contentsOf(tree fs.FS) map[string]string {
	contents := map[string]string{}
	f.must(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(tree, name)
			contents[name] = string(data)
		}
		return err
	}))
	return contents
}

func (f *fixture) export(engine *pipeline.Engine, format export.Format) (path string, data []byte) {
	f.t.Helper()
	path = f.home + "-out." + string(format)
	_, err := engine.Export(context.Background(), f.root, pipeline.ExportOutput{Path: path, Format: format, Overwrite: true})
	f.must(err)
	data, _ = os.ReadFile(path)
	return path, data
}

func TestExportedBundle(t *testing.T) {
	files := map[string]string{"a.go": goFile("one", "two"), "=b_.md": "# <b>`x`\n\n```sh\nls\n```\n", ".env": "KEY=zqxsecret"}
	if runtime.GOOS != "windows" {
		files["c\t\n## d.txt"] = "odd"
	}
	f := newFixture(t, files)
	engine := f.open(pipeline.Config{})
	path, _ := f.export(engine, export.Dir)
	bundle := f.contentsOf(os.DirFS(path))
	for name, want := range map[string]string{
		"llm.md":           "\n## `=b_.md`\n1 1-5 `` <b>`x` ``\n\n## a.go\n2 1-13 one\n3 15-25 two\n",
		"manifest.llm.tsv": "\n1\t\\=b_.md\t1\t5\tsection\t<b>`x`\n2\ta.go\t1\t13\tfunction\tone\n",
		"manifest.json":    `"ref":3,"id":"` + f.search(engine, text("two")).Hits[0].ID,
		"chunks/1.md":      "---\n````markdown\n# <b>`x`\n\n```sh\nls\n```\n````\n",
		"chunks/3.md":      "---\npath: \"a.go\"\nlines: [15, 25]\nkind: function\nsymbol: \"two\"\n",
	} {
		if !strings.Contains(bundle[name], want) {
			t.Errorf("%s is\n%s\nand lacks\n%s", name, bundle[name], want)
		}
	}
	if indexed := len(files) - 1; strings.Count(bundle["llm.md"], "\n## ") != indexed || len(bundle) != 3+indexed+1 || !json.Valid([]byte(bundle["manifest.json"])) {
		t.Errorf("got %q", bundle)
	}

	_, archive := f.export(engine, export.Zip)
	unpacked, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	f.must(err)
	if !maps.Equal(f.contentsOf(unpacked), bundle) {
		t.Error("the archive differs from the folder")
	}
	f.write("a.go", "edited")
	f.search(engine, text("edited"))
	f.write("a.go", files["a.go"])
	if _, again := f.export(engine, export.Zip); !bytes.Equal(again, archive) {
		t.Error("the same files gave other bytes")
	}
}

func TestExportedOutlineNamesOwnersOnce(t *testing.T) {
	filler := strings.Repeat("Some words.\n", 80)
	f := newFixture(t, map[string]string{"a.md": "# API v1.2\n" + filler + "## Limits\n" + filler + "### Rate\n" + filler + "## Errors\n" + filler})
	path, _ := f.export(f.open(pipeline.Config{}), export.Dir)
	if got := f.contentsOf(os.DirFS(path))["llm.md"]; !strings.HasSuffix(got, "\n1 1-81 API v1.2\n2 82-162 .Limits\n3 163-243 .Rate\n4 244-324 .Errors\n") {
		t.Errorf("got %s", got)
	}
}

func TestExportHasImagesAndNoSecrets(t *testing.T) {
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat("zqxsecre", 8) + "\n-----END PRIVATE KEY-----\n"
	f := newFixture(t, map[string]string{
		"art/Logo.PNG": pngStart, "key.png": key, "id_rsa": key, ".env": "A=zqxsecret", "a.go": "package a\n\nconst k = `" + key + "`\n",
	})
	path, _ := f.export(f.open(pipeline.Config{}), export.Dir)
	bundle := f.contentsOf(os.DirFS(path))
	if bundle["images/2.png"] != pngStart || !strings.Contains(bundle["llm.md"], "## art/Logo.PNG\nimage: images/2.png\n") {
		t.Errorf("got %q", bundle)
	}
	for name, content := range bundle {
		if strings.Contains(content, "zqxsecre") {
			t.Errorf("%s has a secret", name)
		}
	}
}

func TestExportedJSON(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "class A:\n    async def run(self):\n        '''Runs.'''\n"})
	_, data := f.export(f.open(pipeline.Config{}), export.JSON)
	var got struct{ Files []export.File }
	f.must(json.Unmarshal(data, &got))
	run := got.Files[0].Symbols[1]
	if run.Name != "run" || run.Scope != "A" || run.StartLine != 2 || run.EndLine != 3 || !slices.Contains(run.Tags, "async") ||
		!strings.HasPrefix(got.Files[0].Chunks[0].Content, "class A") {
		t.Errorf("got %s", data)
	}
}

func TestExportLeavesItselfOut(t *testing.T) {
	f := newFixture(t, map[string]string{"outer.go": goFile("one")})
	engine := f.open(pipeline.Config{})
	for range 2 {
		result, err := engine.Export(t.Context(), f.root, pipeline.ExportOutput{Path: f.path("out"), Format: export.Dir, Overwrite: true})
		if err != nil || result.Files != 1 {
			t.Errorf("got %+v, %v", result, err)
		}
	}
}

func TestExportOverwritesNothingUnasked(t *testing.T) {
	f := newFixture(t, manyFiles(2))
	engine := f.open(pipeline.Config{})
	bundle, _ := f.export(engine, export.Dir)
	f.export(engine, export.Dir)
	before := f.contentsOf(os.DirFS(f.root))
	for _, output := range []pipeline.ExportOutput{
		{Path: bundle, Format: export.Dir}, {Path: f.path("d0/f0.go"), Format: export.JSON}, {Path: f.path("new"), Format: "tar"},
		{Path: f.root, Format: export.Dir, Overwrite: true}, {Path: f.path("d0"), Format: export.Zip, Overwrite: true},
	} {
		if _, err := engine.Export(t.Context(), f.root, output); err == nil {
			t.Errorf("%+v was accepted", output)
		}
	}
	if !maps.Equal(f.contentsOf(os.DirFS(f.root)), before) {
		t.Error("the repository changed")
	}
}

func TestExportKeepsWhatWasAddedToABundle(t *testing.T) {
	f := newFixture(t, manyFiles(2))
	engine := f.open(pipeline.Config{})
	expectRefusal := func(path string, format export.Format, added string) {
		_, err := engine.Export(t.Context(), f.root, pipeline.ExportOutput{Path: path, Format: format, Overwrite: true})
		if err == nil || !strings.Contains(err.Error(), added) {
			t.Fatalf("with %s added: %v", added, err)
		}
	}
	for _, added := range []string{"notes.txt", "chunks/notes.txt", "chunks/999.md", "chunks/mine/1.md", "images/1.png"} {
		bundle, _ := f.export(engine, export.Dir)
		path := filepath.Join(bundle, added)
		f.must(os.MkdirAll(filepath.Dir(path), 0o755))
		f.must(os.WriteFile(path, []byte("mine"), 0o644))
		expectRefusal(bundle, export.Dir, added)
		var zipped bytes.Buffer
		archive := zip.NewWriter(&zipped)
		f.must(archive.AddFS(os.DirFS(bundle)))
		f.must(archive.Close())
		f.must(os.WriteFile(bundle+".zip", zipped.Bytes(), 0o644))
		expectRefusal(bundle+".zip", export.Zip, added)
		f.must(os.Remove(path))
	}
}

func TestExportWhileALogGrows(t *testing.T) {
	f := newFixture(t, manyFiles(200))
	f.write("z.txt", "first line\n")
	log, err := os.OpenFile(f.path("z.txt"), os.O_APPEND|os.O_WRONLY, 0)
	f.must(err)
	defer log.Close()
	go func() {
		for err := error(nil); err == nil; time.Sleep(200 * time.Microsecond) {
			_, err = log.WriteString("more\n")
		}
	}()
	path, _ := f.export(f.open(pipeline.Config{}), export.Dir)
	if outline := f.contentsOf(os.DirFS(path))["llm.md"]; strings.Count(outline, "\n## ") != 201 || !strings.Contains(outline, "## z.txt\n") {
		t.Errorf("the outline ends in %q", outline[len(outline)-100:])
	}
}
