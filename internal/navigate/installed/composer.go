package installed

import (
	"encoding/json"
	"path"
	"strings"

	"sindexer/internal/navigate/modules"
)

type composerPackage struct {
	Name, Version string
	Autoload      struct {
		Namespaces map[string]any `json:"psr-4"`
	}
}

// composerPackages returns what Composer has installed for the project in a folder.
func (f *Finder) composerPackages(project string) []composerPackage {
	var installed struct{ Packages []composerPackage }
	_ = json.Unmarshal(f.record(path.Join(project, "vendor/composer/installed.json")), &installed) // A broken list has none.
	return installed.Packages
}

func (f *Finder) composerPackage(project string, c composerPackage) *Package {
	if !isPlain(c.Name) {
		return nil
	}
	return f.inside(c.Name, c.Version, path.Join(project, "vendor", c.Name), ".")
}

func (f *Finder) locateComposer(from string, _ *Package, class string) []entry {
	class = strings.TrimPrefix(class, `\`)
	for project := range modules.Upward(path.Dir(from)) {
		for _, c := range f.composerPackages(project) {
			for prefix := range c.Autoload.Namespaces {
				if !strings.HasPrefix(class, prefix) {
					continue
				}
				if p := f.composerPackage(project, c); p != nil && p.modules.ComposerClass(".", class) != "" {
					return []entry{{p, []string{p.modules.ComposerClass(".", class)}}}
				}
			}
		}
	}
	return nil
}

func (f *Finder) openComposer(shown string) *Package {
	for project := range modules.Upward(path.Dir(shown)) {
		for _, c := range f.composerPackages(project) {
			if strings.HasPrefix(shown, path.Join(project, "vendor", c.Name)+"/") {
				return f.composerPackage(project, c)
			}
		}
	}
	return nil
}
