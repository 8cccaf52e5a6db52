package installed

import (
	"encoding/json"
	"path"
	"strings"

	"sindexer/internal/navigate/modules"
)

const nodeModules = "node_modules"

// locateNode finds a package as Node does, and also the package of its types.
func (f *Finder) locateNode(from string, via *Package, module string) (found []entry) {
	name, subpath := modules.SplitPackage(strings.TrimPrefix(module, "node:"))
	if via != nil {
		from = via.shown + "/"
	}
	if !isPlain(name) {
		return nil
	}
	for _, name := range []string{name, "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)} {
		for folder := range modules.Upward(path.Dir(from)) {
			// With pnpm this is a link, which counts only if it leads to an installed package in the root.
			resolved, ok := f.inRoot(path.Join(folder, nodeModules, name))
			if !ok {
				continue
			}
			if p := f.openNode(resolved); p != nil && p.shown == resolved {
				found = append(found, entry{p, p.modules.PackageFiles(".", subpath, nil)})
			}
			break
		}
	}
	return found
}

func (f *Finder) openNode(shown string) *Package {
	at := strings.LastIndex("/"+shown, "/"+nodeModules+"/")
	if at < 0 {
		return nil
	}
	at += len(nodeModules + "/")
	name, _ := modules.SplitPackage(shown[at:])
	var manifest struct{ Version string }
	if json.Unmarshal(f.record(path.Join(shown[:at], name, "package.json")), &manifest) != nil || manifest.Version == "" {
		return nil
	}
	return f.inside(name, manifest.Version, shown[:at]+name, ".")
}
