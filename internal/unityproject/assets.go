package unityproject

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/unity"
	"sindexer/internal/render"
)

// named returns the assets that a GUID, a path, a file name or a class name means. A bare name means a script,
// if there is one.
func (p *Project) named(name string) []asset {
	if guid, ok := unity.ParseGUID(name); ok {
		return p.assetsUnder(guid.Key())
	}
	name = strings.ReplaceAll(name, `\`, "/")
	byPath := slices.DeleteFunc(p.assetsUnder(unity.NameKey(unity.AssetName(name))), func(a asset) bool {
		return path.Ext(name) == "" || !strings.HasSuffix(strings.ToLower("/"+a.path), strings.ToLower("/"+name))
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
	return graph.Preferring(graph.Preferring(assets, asset.isScript), func(a asset) bool { return unity.AssetName(a.path) == name })
}

// Assets returns the entities that use a script or any other asset. Each further step adds the instances of the
// prefabs that the last has found.
func (p *Project) Assets(name string, depth int) (answer Answer) {
	assets := p.named(name)
	if len(assets) == 0 {
		assets = p.scriptsDefining(unity.SimpleName(name))
	}
	if len(assets) == 0 {
		return Answer{Notes: []string{fmt.Sprintf(
			"no script or asset with a .meta file is called %s; give the name of its file, its path or its GUID", render.Name(name))}}
	}
	answer.Notes = p.describe(assets)
	seen := map[string]bool{}
	for _, a := range assets {
		if guid, _ := p.guidOf(a); guid.IsEncrypted() {
			answer.Notes = append(answer.Notes, fmt.Sprintf("the uses of %s cannot be found, since its .meta file has an encrypted GUID; "+
				"give the GUID that a scene shows for it", render.Name(p.relative(a.path))))
		}
		seen[a.path] = true
	}
	for step := 1; len(assets) > 0; step++ {
		var lines []Line
		for _, a := range assets {
			lines = append(lines, p.usesOf(a, step)...)
		}
		if step > depth {
			if len(lines) > 0 {
				answer.Notes = append(answer.Notes, fmt.Sprintf("depth %d adds %s of these prefabs", step, render.Count(len(lines), "instance")))
			}
			break
		}
		answer.Lines, assets = append(answer.Lines, lines...), nil
		for _, line := range lines {
			if user := p.File(line.File).Path; !seen[user] && path.Ext(user) == ".prefab" {
				seen[user] = true
				assets = append(assets, p.assetAt(user)...)
			}
		}
	}
	return answer
}

// assetAt returns the asset at a path, unless it has no .meta file.
func (p *Project) assetAt(file string) []asset {
	return slices.DeleteFunc(p.assetsUnder(unity.NameKey(unity.AssetName(file))), func(a asset) bool { return a.path != file })
}

// scriptsDefining returns the scripts that define a class, whose name need not be that of its file.
func (p *Project) scriptsDefining(class string) (scripts []asset) {
	for _, at := range p.holders(isCSharp, class) {
		if file := p.File(at).Path; definesClass(p.parsed(at), class) {
			scripts = append(scripts, p.assetAt(file)...)
		}
	}
	return scripts
}

// describe says which assets a name was taken for, and what the answer lacks.
func (p *Project) describe(assets []asset) []string {
	var paths, subclasses []string
	for _, a := range assets {
		paths = append(paths, p.relative(a.path))
	}
	notes := []string{"the asset is " + render.Names(paths, noteBytes)}
	if assets[0].isScript() {
		subclasses, _ = p.subtypes(unity.AssetName(assets[0].path))
	}
	if len(subclasses) > 0 {
		notes = append(notes, "the uses of its subclasses are not included: "+render.Names(subclasses, noteBytes))
	}
	if unread := p.unreadAssets(); len(unread) > 0 {
		notes = append(notes, fmt.Sprintf("%s could not be searched, being binary, too large or a pointer to large-file storage: %s",
			render.Count(len(unread), "file"), render.Names(unread, noteBytes)))
	}
	return notes
}

// unreadAssets returns the scenes and prefabs that have no listing.
func (p *Project) unreadAssets() (paths []string) {
	for _, file := range p.Files {
		if extension := path.Ext(file.Path); (extension == ".unity" || extension == ".prefab") && !file.Extracted && p.isInside(file.Path) {
			paths = append(paths, p.relative(file.Path))
		}
	}
	slices.Sort(paths)
	return paths
}

func lineOf(file bm25.Address, use unity.Use) Line {
	return Line{File: file, Number: use.Line, Offset: use.Offset, Symbol: use.Entity, Text: use.Text}
}

// usesOf returns the uses of an asset, by file and line. After the first step only instances count.
func (p *Project) usesOf(a asset, step int) (lines []Line) {
	guid, ok := p.guidOf(a)
	if !ok {
		return nil
	}
	for _, at := range p.holders((*segment.File).IsListing, guid.Word()) {
		if p.resolve(guid, p.File(at).Path) != a.path {
			continue
		}
		before := len(lines)
		for use := range unity.Uses(p.Texts.Whole(at), guid) {
			line := lineOf(at, use)
			if line.Depth = step; step > 1 {
				line.Via = p.relative(a.path)
			}
			if use.Instance || step == 1 {
				lines = append(lines, line)
			}
		}
		slices.SortStableFunc(lines[before:], func(a, b Line) int { return a.Number - b.Number })
	}
	return lines
}
