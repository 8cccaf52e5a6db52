package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const checkout = "../.."

// matches returns the first group of each match of a pattern in a file of the checkout.
func matches(t *testing.T, file, pattern string) (groups []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(checkout, file))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// TestReadmeCommands follows the README as a new user would, with an empty home folder.
func TestReadmeCommands(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no shell")
	}
	bin, home, ran := t.TempDir(), t.TempDir(), 0
	for line := range strings.Lines(strings.Join(matches(t, "README.md", "(?s)```sh\n(.*?)```"), "")) {
		command := exec.CommandContext(t.Context(), shell, "-c", line)
		command.Dir = checkout
		command.Env = []string{"PATH=" + bin, "HOME=" + home, "USERPROFILE=" + home, "AppData=" + home, "LocalAppData=" + home}
		switch {
		case strings.HasPrefix(line, "go test "): // is running now
			continue
		case strings.HasPrefix(line, "go "):
			command.Env = append(os.Environ(), "GOBIN="+bin)
		}
		output, err := command.CombinedOutput()
		if ran++; err != nil || strings.Contains(string(output), `"results":[]`) {
			t.Errorf("%s%v\n%s", line, err, output)
		}
	}
	if ran < 3 {
		t.Errorf("the README has only %d commands", ran)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	for i, page := range pages {
		pages[i] = filepath.Join("docs", filepath.Base(page))
	}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		for _, link := range matches(t, page, `\]\(([\w./#-]+)\)`) {
			file, anchor, _ := strings.Cut(link, "#")
			file = filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			_, err := os.Stat(filepath.Join(checkout, file))
			if err != nil || anchor != "" && !slices.Contains(anchors(t, file), anchor) {
				t.Errorf("%s links to %s, which does not exist", page, link)
			}
		}
	}
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(t *testing.T, page string) []string {
	names, dropped := matches(t, page, `(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for i, heading := range names {
		names[i] = strings.ReplaceAll(strings.ToLower(dropped.ReplaceAllString(heading, "")), " ", "-")
	}
	return names
}

func TestEveryVariableAndLimitIsDocumented(t *testing.T) {
	page := matches(t, "docs/configuration.md", `(?s)(.*)`)[0]
	variables := matches(t, "internal/config/environment.go", `"([A-Z][A-Z_]+)"`)
	limits := matches(t, "pipeline/limits.go", `(?m)^\t(\w+) += limits\.`)
	for _, name := range append(variables, limits...) {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("docs/configuration.md lacks %s", name)
		}
	}
}
