package unityproject

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sindexer/parse/unity"
)

// named returns the assets that a GUID, a path, a file name or a class name means. A bare name means a script,
// if there is one.
func (p *Project) named(name string) []asset {
	if guid, ok := unity.ParseGUID(name); ok {
		return p.assetsUnder(guid.Key())
	}
	name = strings.ReplaceAll(name, `\`, "/")
	byPath := slices.DeleteFunc(p.assetsUnder(unity.NameKey(unity.AssetName(name))), func(a asset) bool {
		return path.Ext(name) == "" || !strings.HasSuffix("/"+a.path, "/"+name)
	})
	if len(byPath) > 0 {
		return byPath
	}
	assets := p.assetsUnder(unity.NameKey(name))
	if len(assets) == 0 {
		name = unity.SimpleName(name)
		assets = p.assetsUnder(unity.NameKey(name))
	}
	assets = slices.DeleteFunc(assets, func(a asset) bool { return path.Ext(a.path) == "" }) // folders
	return prefer(prefer(assets, asset.isScript), func(a asset) bool { return unity.AssetName(a.path) == name })
}

// prefer keeps the items that pass a test, unless none does.
func prefer[T any](items []T, passes func(T) bool) []T {
	if !slices.ContainsFunc(items, passes) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !passes(item) })
}

// Assets returns the entities that use a script or any other asset, and after them the instances of the prefabs
// that do, however deeply nested.
func (p *Project) Assets(name string) (answer Answer) {
	queue := p.named(name)
	if len(queue) == 0 {
		return Answer{Notes: []string{fmt.Sprintf(
			"no script or asset with a .meta file is called %q; give the name of its file, its path or its GUID", name)}}
	}
	direct, seen := len(queue), map[string]bool{}
	for _, a := range queue {
		seen[a.path] = true
		answer.Notes = append(answer.Notes, fmt.Sprintf("the asset is %q", p.relative(a.path)))
	}
	for i := 0; i < len(queue); i++ {
		for _, user := range p.addUses(&answer, queue[i], i >= direct) {
			if !seen[user] && path.Ext(user) == ".prefab" {
				seen[user], queue = true, append(queue, p.named(user)...)
			}
		}
	}
	groupByFile(answer.Lines)
	return answer
}

// addUses adds the uses of an asset, and returns the files that have them.
func (p *Project) addUses(answer *Answer, a asset, onlyInstances bool) (users []string) {
	guid, ok := p.guidOf(a)
	if !ok {
		return nil
	}
	for _, at := range p.holders(IsListing, guid.Word()) {
		file, before := p.File(at), len(answer.Lines)
		if p.resolve(guid, file.Path) != a.path {
			continue
		}
		for use := range unity.Uses(p.Texts.Whole(at), guid) {
			if use.Instance || !onlyInstances {
				text := use.Entity + ": " + string(p.Shown(file, []byte(use.Text)))
				answer.Lines = append(answer.Lines, Line{file.Path, use.Line, text})
			}
		}
		if len(answer.Lines) > before {
			users = append(users, file.Path)
		}
	}
	return users
}

// groupByFile orders lines by their numbers within each file, and leaves files in the order of their first lines.
func groupByFile(lines []Line) {
	places := map[string]int{}
	for _, line := range lines {
		if _, known := places[line.Path]; !known {
			places[line.Path] = len(places)
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Or(places[a.Path]-places[b.Path], a.Number-b.Number) })
}
