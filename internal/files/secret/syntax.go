package secret

import (
	"path"
	"strings"
)

// syntax says how a file writes a literal value.
type syntax uint8

const (
	code         syntax = iota // in quotes; a bare word is a variable
	prose                      // either way, among sentences and samples of code
	quotedConfig               // in quotes or between tags
	bareConfig                 // mostly without quotes
)

// file is what a path tells about the values in a file.
type file struct {
	syntax syntax
	// hasSampleValues says that readable values are the rule here: the file is a test or a translation.
	hasSampleValues bool
}

func (f file) isConfig() bool { return f.syntax >= quotedConfig }

var (
	syntaxes = func() map[string]syntax {
		all := map[string]syntax{}
		for kind, extensions := range map[syntax]string{
			prose: "md mdx markdown rst adoc txt org tex pdf docx log http rest csv tsv",
			quotedConfig: `json jsonc json5 jsonl ndjson har toml tf tfvars hcl nomad xml config plist pubxml props csproj
				settings resx udl nix ps1 gradle bicepparam`,
			bareConfig: `yaml yml ini cfg conf cnf properties env sh bash zsh fish bat cmd mk service xcconfig dockerfile
				ovpn repo prefs`,
		} {
			for extension := range strings.FieldsSeq(extensions) {
				all["."+extension] = kind
			}
		}
		return all
	}()
	generatorMarks   = wordSet(".j2 .erb .in .tt")
	testWords        = wordSet("test tests testing testdata spec specs fixture fixtures mock mocks")
	translationWords = wordSet("locale locales i18n l10n intl lang langs language languages translation translations messages strings")
	languageCodes    = wordSet("ar bg cs da de el en es fa fi fr he hi hu it ja ko nb nl pl pt ro ru sk sv th tr uk vi zh")
)

func classify(location string) file {
	location = strings.ToLower(location)
	name := trimCopyMarks(path.Base(location))
	for isTemplate(path.Ext(name)) || generatorMarks[path.Ext(name)] {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	kind, known := syntaxes[path.Ext(name)]
	if name == "readme" || name == "usage" || name == "changelog" || name == "install" {
		kind = prose
	} else if !known && (strings.LastIndexByte(name, '.') <= 0 || isEnv(name) || strings.HasPrefix(name, "dockerfile")) {
		kind = bareConfig
	}
	f := file{syntax: kind, hasSampleValues: isLanguage(strings.TrimSuffix(name, path.Ext(name)))}
	for word := range strings.FieldsFuncSeq(location, func(r rune) bool { return r < 'a' && (r < '0' || r > '9') }) {
		f.hasSampleValues = f.hasSampleValues || translationWords[word] || testWords[word] && (!f.isConfig() || path.Ext(name) == ".json")
	}
	return f
}

// isLanguage reports whether a name in lower case is a language tag, such as "de" or "pt-br".
func isLanguage(name string) bool {
	return len(name) >= 2 && languageCodes[name[:2]] && (len(name) == 2 || len(name) <= 7 && (name[2] == '-' || name[2] == '_'))
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
