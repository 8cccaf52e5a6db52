package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// A tag is a definition according to ctags.
type tag struct {
	name, kind string
	line       int
}

// ctagsLanguages gives ctags' name for each language it knows, and its kinds of functions, methods and types.
var ctagsLanguages = map[string]struct{ name, kinds string }{
	"bash":       {"Sh", "function"},
	"c":          {"C", "function struct union enum typedef"},
	"cpp":        {"C++", "function class struct union enum typedef"},
	"csharp":     {"C#", "method class struct interface enum"},
	"elixir":     {"Elixir", "function macro guard delegate callback module protocol type"},
	"go":         {"Go", "func methodSpec struct interface type talias"},
	"java":       {"Java", "method class interface enum annotation"},
	"javascript": {"JavaScript", "function generator method getter setter class"},
	"kotlin":     {"Kotlin", "method class interface object typealias"},
	"lua":        {"Lua", "function"},
	"objc":       {"ObjectiveC", "function method class interface implementation protocol struct typedef"},
	"php":        {"PHP", "function class interface trait"},
	"powershell": {"PowerShell", "function"},
	"r":          {"R", "function"},
	"python":     {"Python", "function member class"},
	"ruby":       {"Ruby", "method singletonMethod class module"},
	"rust":       {"Rust", "function method struct enum interface typedef"},
	"tsx":        {"TypeScript", "function generator method class interface enum alias"},
	"typescript": {"TypeScript", "function generator method class interface enum alias"},
}

// runCtags returns the tags of each file, without the names that ctags makes up for anonymous things.
func runCtags(grammar string, paths []string) (map[string][]tag, error) {
	language := ctagsLanguages[grammar]
	cmd := exec.Command("ctags", "--options=NONE", "--language-force="+language.name, "--sort=no",
		"--extras=-{anonymous}", "-x", "--_xformat=%F\t%n\t%K\t%N", "-L", "-")
	cmd.Stdin = strings.NewReader(strings.Join(paths, "\n"))
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running Universal Ctags: %w", err)
	}
	tags, kinds := map[string][]tag{}, strings.Fields(language.kinds)
	for row := range strings.SplitSeq(string(out), "\n") {
		fields := strings.SplitN(row, "\t", 4)
		if len(fields) < 4 || !slices.Contains(kinds, fields[2]) || isMadeUp(fields[3]) {
			continue
		}
		line, err := strconv.Atoi(fields[1])
		if err != nil {
			return nil, fmt.Errorf("ctags printed %q: %w", row, err)
		}
		tags[fields[0]] = append(tags[fields[0]], tag{name: fields[3], kind: fields[2], line: line})
	}
	return tags, nil
}

func isMadeUp(name string) bool {
	return strings.HasPrefix(name, "__anon") || strings.HasPrefix(name, "Anonymous") || name == "<lambda>"
}
