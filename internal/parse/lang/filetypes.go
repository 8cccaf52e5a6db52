package lang

import "strings"

// grepTypes holds the types that ripgrep's users expect to take other files than our language of that name does.
// A word that starts with a dot is an extension, and any other is a glob for a whole name.
var grepTypes = map[string]string{
	"asm":           ".S .s .asm",
	"bazel":         ".BUILD .bazel .bazelrc .bzl BUILD WORKSPACE WORKSPACE.bzlmod",
	"c":             ".[chH] .[chH].in .cats",
	"clojure":       ".clj .clj[csx]",
	"cmake":         ".cmake CMakeLists.txt",
	"config":        ".cfg .conf .config .ini",
	"cpp":           ".[ChH] .[ChH].in .[ch]pp .[ch]pp.in .[ch]xx .[ch]xx.in .cc .cc.in .hh .hh.in .inl",
	"cs csharp":     ".cs",
	"css":           ".css .scss",
	"csv":           ".csv",
	"diff":          ".diff .patch",
	"docker":        "*Dockerfile*",
	"elixir":        ".ex .exs .eex .[hl]eex .livemd",
	"erlang":        ".erl .hrl",
	"gradle":        ".gradle .gradle.kts gradle-wrapper.* gradle.properties gradlew gradlew.bat",
	"graphql":       ".graphql .graphqls",
	"groovy":        ".groovy .gradle",
	"h":             ".h .hh .hpp",
	"haskell":       ".hs .lhs .hsc .c2hs .cpphs",
	"html":          ".html .htm .ejs",
	"java":          ".java .jsp .jspx .properties",
	"js":            ".js .jsx .[cm]js .vue",
	"json":          ".json .sarif composer.lock",
	"less":          ".less",
	"lock":          ".lock package-lock.json",
	"log":           ".log",
	"lua":           ".lua",
	"make":          ".mk .mak Makefile.* [Mm]akefile makefile.am makefile.in [Gg][Nn][Uu]makefile [Gg][Nn][Uu]makefile.am [Gg][Nn][Uu]makefile.in",
	"md markdown":   ".md .mdx .markdown .mdown .mdwn .mkd .mkdn",
	"nix":           ".nix",
	"objc":          ".h .m",
	"ocaml":         ".ml .ml[ily]",
	"perl":          ".pl .PL .pm .perl .pl[hx] .t",
	"php":           ".php .php[34578] .pht .phtml",
	"ps":            ".ps1 .ps[dm]1 .ps1xml .cdxml",
	"py python":     ".py .pyi",
	"r":             ".[Rr] .[Rr]md .[Rr]nw",
	"readme":        "README* *README",
	"ruby":          ".rb .rbw .rake .gemspec [.]irbrc Gemfile Rakefile config.ru",
	"sass":          ".sass .scss",
	"scala":         ".scala .sbt",
	"sh":            ".sh .bash .[ckz]sh .tcsh .env .bashrc .[ck]shrc [.]tcshrc [.]login [.]logout " + dotted("bash_login bash_logout bash_profile bashrc profile "+zshFiles),
	"sql":           ".sql .psql",
	"svelte":        ".svelte .svelte.ts",
	"tex":           ".tex .ltx .sty .cls .bib .dtx .ins",
	"tf":            ".tf .tf.json .tfvars .tfvars.json .tfrc .terraformrc .terraform.lock.hcl terraform.rc",
	"toml":          ".toml Cargo.lock",
	"ts typescript": ".ts .tsx .[cm]ts",
	"txt":           ".txt",
	"vim":           ".vim _vimrc _gvimrc " + dotted("vimrc gvimrc"),
	"vue":           ".vue",
	"xml":           ".xml .xml.dist .xsd .xsl .xslt .xhtml .dtd .rng .sch .xjb",
	"zig":           ".zig",
	"zsh":           ".zsh " + dotted(zshFiles),
}

const zshFiles = "zlogin zlogout zprofile zshenv zshrc"

// dotted lists some names, and each again behind a dot.
func dotted(names string) string { return names + strings.ReplaceAll(" "+names, " ", " [.]") }

// TypeGlobs returns the globs for the names of the files of a type, as grep's -t means it, or nil if there is no such type.
func TypeGlobs(name string) (globs []string) {
	for names, words := range grepTypes {
		if !lists(names, name) {
			continue
		}
		for word := range strings.FieldsSeq(words) {
			if word[0] == '.' {
				word = "*" + word
			}
			globs = append(globs, word)
		}
		return globs
	}
	if l := index().byName[name]; l != nil {
		for extension := range strings.FieldsSeq(l.labelled + " " + l.extensions) {
			globs = append(globs, "*."+extension)
		}
	}
	return globs
}
