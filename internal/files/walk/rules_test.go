package walk

import (
	"strings"
	"testing"
)

func TestRulesOutsideGit(t *testing.T) {
	for name, c := range map[string]struct{ files, want string }{
		"negated folder": {
			".gitignore=plugins/*\n!plugins/app plugins/app/a.php plugins/x/b.php", "plugins/app/a.php",
		},
		"nested file":              {"web/.gitignore=.output web/.output/b.js web/src/a.ts", "web/src/a.ts"},
		"negated parent":           {".gitignore=a/**/*\n!a/b a/b/c d", "d"},
		"deeper file wins":         {".gitignore=*.log a/.gitignore=!keep.log a/keep.log keep.log", "a/keep.log"},
		"skip list":                {"package.json node_modules/a.js src/pom.xml src/target/a dist", "dist package.json src/pom.xml"},
		"like a secret":            {"secret_mask.py .env.example .env", ".env.example secret_mask.py"},
		".ignore only subtracts":   {".gitignore=a .ignore=!a\nb*\n!bb a b bb", "bb"},
		"context adds":             {".contextignore=docs/ docs/a.md b.go", "b.go"},
		"context overrides git":    {".gitignore=gen/ .contextignore=!gen/ gen/a.go", "gen/a.go"},
		"context overrides list":   {".contextignore=!build\n!.github build/pyvenv.cfg .github/b .vscode/c", ".github/b build/pyvenv.cfg"},
		"context overrides ignore": {".ignore=a .contextignore=!a a", "a"},
		"context names one file":   {".gitignore=gen/ .contextignore=!gen/v1/a gen/v1/a gen/v1/b gen/c", "gen/v1/a"},
		"context names one package": {
			".contextignore=!node_modules/mine/ node_modules/mine/lib/a.js node_modules/other/package.json",
			"node_modules/mine/lib/a.js",
		},
		"context opens no folder by name": {".contextignore=!*.js\n!**/b.js node_modules/b.js node_modules/.modules.yaml", ""},
		"context frees no secret": {
			".contextignore=!*\n!.env\n!.ssh/** .env .ssh/config k.PEM .git/description", ".contextignore",
		},
		"empty .git is no repository": {"a/.git/stray a/b", "a/b"},
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t, strings.Split(c.files, " ")...).scan(Options{}).expect(c.want)
		})
	}
}

func TestEverySkipHasItsReason(t *testing.T) {
	tr := setUp(t, ".gitignore=*.o\nout/", "a.o", "out/a", "dist/CACHEDIR.TAG", ".idea/a", ".env", "big=12345", "fits=1234", "cache/a")
	m := tr.scan(Options{MaxFileSize: 4, Exclude: tr.path("cache")}).expect("fits")
	m.expectSkips(".env:secret .gitignore:hidden .idea/:hidden a.o:ignored big:too_large cache/:skip_list " +
		"dist/:skip_list out/:ignored")
	if big := m.Skipped()[4]; big != (Skip{Path: "big", Reason: TooLarge, Size: 5}) {
		t.Errorf("got %+v", big)
	}
}

func TestTrackedFilesAreSpared(t *testing.T) {
	needGit(t)
	tr := setUp(t, "src/deploy/a.ts", "src/build/a.ts", "scripts/a.py", ".github/ci.yml", "gen/old.go", ".env",
		".gitignore=gen/", "dropped.md")
	tr.commitAll()
	tr.create("src/build/new.ts", ".github/new/b.yml", ".github/.swap", "gen/new.go", "build/CMakeCache.txt", "src/build/CACHEDIR.TAG", ".ignore=dropped.md")
	tr.scan(Options{}).
		expect(".github/ci.yml .github/new/b.yml .gitignore gen/old.go scripts/a.py src/build/CACHEDIR.TAG src/build/a.ts src/build/new.ts " +
			"src/deploy/a.ts").
		expectSkips(".env:secret .github/.swap:hidden .ignore:hidden build/:skip_list dropped.md:ignored gen/new.go:ignored")
}

func TestUsersOwnRules(t *testing.T) {
	tr := setUp(t, "a.tmp", "b.snap", "keep.snap", "c.go", ".contextignore=!keep.snap")
	isolate(t).create(".config/git/ignore=*.tmp", ".context/.contextignore=*.snap")
	tr.scan(Options{}).expect("c.go")
}

func TestRootInsideWorkTree(t *testing.T) {
	tr := setUp(t, ".git/HEAD", ".gitignore=*.o\n/src/gen/\n/out/**\n/out", ".contextignore=*.md\n/notes",
		"src/a.c", "src/a.o", "src/a.md", "src/gen/b.c", "out/x/a.o", "out/x/.gitignore=b", "out/x/b", "notes/a.md")
	tr.sub("src").scan(Options{}).expect("a.c")
	tr.sub("out/x").scan(Options{}).expect("a.o")
	tr.sub("notes").scan(Options{}).expect("a.md")
}

func TestRulesAboveAPlainFolderDoNotApply(t *testing.T) {
	setUp(t, ".gitignore=*.c", ".contextignore=*.c", "src/a.c").sub("src").scan(Options{}).expect("a.c")
}

func TestUnityOutputIsSkippedOnlyInAUnityProject(t *testing.T) {
	tr := setUp(t, "game/Assets/Library/a", "game/Library/b", "game/Temp/c", "other/Library/d")
	m := tr.scan(Options{Watch: true})
	m.expect("game/Assets/Library/a game/Library/b game/Temp/c other/Library/d")
	tr.write("game/ProjectSettings/ProjectVersion.txt", "")
	m.sync()
	m.expect("game/Assets/Library/a game/ProjectSettings/ProjectVersion.txt other/Library/d").
		expectSkips("game/Library/:skip_list game/Temp/:skip_list")
}
