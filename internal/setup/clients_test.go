package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func read(path string) string { return string(must(os.ReadFile(path))) }

func filesUnder(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestEveryClientGetsAllItCanTakeAndLosesItAgain(t *testing.T) {
	scratchClient(t, "zed")
	for _, c := range must(Clients()) {
		for _, project := range []bool{false, true} {
			r, ok := c.Fit(Request{Command: "new", Project: project, Note: true, Allow: true, Hook: true})
			if !ok {
				continue
			}
			if apply(t, c, r); must(c.Registration(project)).Command != "new" || len(must(c.Plan(r))) > 0 {
				t.Errorf("%s is not set up after one run", c.Name)
			}
			if in := c.files(project); r.Allow && !strings.Contains(read(in.permissions), "get_chunk") || r.Allow && strings.Contains(read(in.permissions), "index_codebase") {
				t.Errorf("%s allows %s", c.Name, read(in.permissions))
			}
			apply(t, c, Request{Project: project, Remove: true})
			if left := append(filesUnder(must(os.UserHomeDir())), must(filepath.Glob("*"))...); len(left) > 0 {
				t.Fatalf("%s leaves %q", c.Name, left)
			}
		}
	}
}

func TestHooksAndPermissionsComeAfterTheUsersOwnAndLeaveThemWhole(t *testing.T) {
	c := scratchClient(t, "claude-code")
	rapid.Check(t, func(t *rapid.T) {
		list := func(item string) string {
			gap := rapid.SampledFrom([]string{"", "\n  ", " // a, ]\n", "/* ,\n */"})
			return "[" + gap.Draw(t, "gap") + item + rapid.SampledFrom([]string{"", ","}).Draw(t, "comma") + gap.Draw(t, "gap") + "]"
		}
		original := `{"permissions": {"allow": ` + list(`"Bash(ls)"`) + `}, "hooks": {"SessionStart": ` + list(`{"hooks": [{"command": "mine"}]}`) + "}}"
		d, ours := c.open("settings.json", original), keys{"hooks", sessionStart, "1", "hooks", "0", "command"}
		c.permit(d, false)
		c.editHook(d, Request{Command: "old", Hook: true})
		if c.editHook(d, Request{Command: "new"}); d.get(ours) != "new agent-hook claude-code" || d.get(keys{"permissions", "allow", "1"}) != "mcp__sindexer__search_code" {
			t.Fatalf("adding gave %s (%v)", d.text, d.err)
		}
		c.editHook(d, Request{Remove: true})
		if c.permit(d, true); d.text != original {
			t.Fatalf("%s became %s (%v)", original, d.text, d.err)
		}
	})
}

func TestSettingsOfAnotherShapeAreRefused(t *testing.T) {
	c := scratchClient(t, "claude-code")
	for _, text := range []string{`{"hooks": []}`, `{"hooks": {"SessionStart": {}}}`, `{"permissions": 1}`, `{"permissions": {"allow": "all"}}`} {
		write(t, c.user.hooks, text)
		if _, err := c.Plan(Request{Command: "new", Allow: true, Hook: true}); err == nil || !strings.Contains(err.Error(), "by hand") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestTheServerGetsTheShellsEnvironmentButNoFileGetsAKey(t *testing.T) {
	scratchClient(t, "codex")
	key := strings.Repeat("k", 12)
	given := Shell{cacheVariable: t.TempDir(), "EMBEDDING_URL": "http://localhost/v1", "EMBEDDING_API_KEY": key, "OTHER_TOKEN": key}
	for name, fault := range map[string]string{"codex": "default folder", "zed": "default folder", "gemini": "EMBEDDING_API_KEY", "claude-code": ""} {
		c, shell := must(Find(must(Clients()), name)), ReadShell(given.get)
		write(t, c.user.config, `{"`+c.section+`": {"sindexer": {"command": "old"}}}`)
		if name == "codex" {
			write(t, c.user.config, "[mcp_servers.sindexer]\ncommand = 'old'\n")
		}
		if got, _ := must(c.Registration(false)).Mismatch(shell); !strings.Contains(got, fault) || fault == "" && got != "" {
			t.Errorf("%s: the mismatch is %q, want %q", name, got, fault)
		}
		apply(t, c, Request{Command: "new", Shell: shell})
		got, _ := must(c.Registration(false)).Mismatch(shell)
		if text := read(c.user.config); got != "" || strings.Contains(text, key) || strings.Contains(text, "OTHER_TOKEN") {
			t.Errorf("%s: the mismatch is %q with %s", name, got, text)
		}
	}
}

func TestASkillStaysWhileAnotherClientUsesItOrItIsTheUsersOwn(t *testing.T) {
	c := scratchClient(t, "codex")
	other := must(Find(must(Clients()), "zed"))
	apply(t, c, Request{Command: "new"})
	apply(t, other, Request{Command: "new"})
	apply(t, c, Request{Remove: true, Others: []Client{other}})
	for _, tool := range append(readingTools(), "index_codebase", "sindexer grep") {
		if !strings.Contains(read(other.user.skill()), "`"+tool) {
			t.Errorf("the skill lacks %s", tool)
		}
	}
	edit := func(text string, remove bool) string { return must(wholeFile("", true, skill, remove).edit(text)) }
	if edit("mine", false) != "mine" || edit("mine", true) != "mine" || edit(skill, true) != "" || edit(ownMark, false) == ownMark {
		t.Error("the mark does not decide whose skill it is")
	}
}

func TestInstalledClientsAreFoundAndAPackagedClaudeGetsTheFileItReads(t *testing.T) {
	usual := scratchClient(t, "claude-desktop").user.config
	if slices.ContainsFunc(must(Clients()), Client.Installed) {
		t.Error("a client is found in an empty home")
	}
	dir := join(os.Getenv("LocalAppData"), "Packages/Claude_abc")
	own := join(dir, "LocalCache/Roaming/Claude", filepath.Base(usual))
	for _, step := range [][2]string{{join(dir, "Settings/a"), own}, {usual, usual}, {own, own}} {
		write(t, step[0], "{}")
		if c := must(Find(must(Clients()), "claude-desktop")); c.user.config != step[1] || !c.Installed() {
			t.Errorf("with %s, the file is %s", step[0], c.user.config)
		}
	}
}

func TestHookAnswersOnlyTheStartOfAnAgent(t *testing.T) {
	dir := t.TempDir()
	for name, want := range map[string]string{sessionStart: dir, subagentStart: "", "PreToolUse": ""} {
		var out strings.Builder
		got := AnswerHook(strings.NewReader(`{"cwd":`+quote(dir)+`,"hook_event_name":"`+name+`"}`), &out)
		if got != want || strings.Contains(out.String(), `"hookEventName":"`+name) == (name == "PreToolUse") {
			t.Errorf("%s warms %q and answers %s", name, got, &out)
		}
	}
}
