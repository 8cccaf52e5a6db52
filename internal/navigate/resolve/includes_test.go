package resolve_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
)

// sharing is a project whose calls share what its files include.
type sharing struct {
	*project
	shared  *resolve.Includes
	reached map[resolve.FileID]resolve.FileID
}

func (s sharing) Includes() (*resolve.Includes, map[resolve.FileID]resolve.FileID) {
	return s.shared, s.reached
}

func TestLargeHeaderCountsOnlyInCallsThatReachIt(t *testing.T) {
	const before = `
-- main.c --
#include "large.h"
void run(void) { step(); }
-- a.h --
static inline void step(void) {}
-- b.h --
static inline void step(void) {}
`
	stored := txtar.Parse([]byte(before + "-- large.h --\n")).Files
	wide := txtar.Parse([]byte(before + "-- replaced --\n-- large.h --\n#include \"b.h\"\n")).Files
	shared := new(resolve.Includes)
	for _, call := range []struct {
		index  sharing
		isSure bool
	}{
		{sharing{newProject(stored), shared, nil}, false},
		{sharing{newProject(wide), shared, map[resolve.FileID]resolve.FileID{3: 4}}, true},
		{sharing{newProject(stored), shared, nil}, false},
	} {
		r := resolve.New(t.Context(), call.index, modules.New(tree{call.index.project}))
		links := r.Callees(r.Definitions(facts.Named("run"))[0]).Links
		if isSure := len(links) == 1 && links[0].Match == resolve.Sure && call.index.Path(links[0].To.File) == "b.h"; isSure != call.isSure {
			t.Errorf("having reached %v, the callees are %+v", call.index.reached, links)
		}
	}
}
