package pipeline_test

import (
	"os"
	"testing"

	"sindexer/pipeline"
)

func TestBothSpellingsOfAnAccentAreOnePath(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	ids := map[string]bool{}
	for onDisk, typed := range map[string]string{composed: decomposed, decomposed: composed} {
		file, asked := onDisk+"/"+onDisk+".py", typed+"/"+typed+".py"
		f := newFixture(t, map[string]string{file: "def brew(): pass\n", "other.py": "def brew(): pass\n"})
		engine := f.open(pipeline.Config{})
		if result := f.index(engine, pipeline.IndexOptions{Files: []string{asked}}); result.FilesIndexed != 1 {
			t.Errorf("indexing %+q gave %+v", asked, result)
		}
		for _, pattern := range []string{asked, typed, typed + ".p*", "caf?/*", f.path(asked)} {
			f.expect(engine, pipeline.Query{Text: "brew", Include: []string{pattern}}, file)
			f.expect(engine, pipeline.Query{Text: "brew", Mode: pipeline.ModeExact, Exclude: []string{pattern}}, "other.py")
		}
		f.expect(engine, text("brew relative_path:"+asked), file)
		ids[f.search(engine, text("brew relative_path:"+asked)).Hits[0].ID] = true

		if outline, err := engine.Explore(t.Context(), f.root, pipeline.ExploreQuery{Target: asked}); err != nil || !outline.IsFile {
			t.Errorf("exploring %+q gave %+v, %v", asked, outline, err)
		}
		results, err := engine.Search(t.Context(), f.path(typed), text("brew"))
		f.must(err)
		_, err = os.Stat(results.Hits[0].FilePath)
		f.must(err)
	}
	if len(ids) != 1 {
		t.Errorf("the ids differ: %v", ids)
	}
}
