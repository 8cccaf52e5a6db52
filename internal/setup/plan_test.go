package setup

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scratchClient returns a client whose user and project files all lie in temporary folders.
func scratchClient(t *testing.T, name string) Client {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME", "GEMINI_CLI_HOME", "LocalAppData", "PATH"} {
		t.Setenv(variable, home)
	}
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "CLINE_DIR", "CLINE_DATA_DIR", "CLINE_MCP_SETTINGS_PATH"} {
		t.Setenv(variable, "")
	}
	t.Chdir(t.TempDir())
	return must(Find(must(Clients()), name))
}

func apply(t *testing.T, c Client, r Request) {
	t.Helper()
	for _, change := range must(c.Plan(r)) {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o640)); err != nil {
		t.Fatal(err)
	}
}

// edit returns the text of a client's configuration with its entry edited.
func (c Client) edit(text string, r Request) (string, error) {
	return c.structured(c.user.config, true, func(d *document) { c.editEntry(d, r) }).edit(text)
}

const listedVariables = `env_vars = ["SINDEXER_HOME","XDG_CACHE_HOME","XDG_CONFIG_HOME"]` + "\n"

func TestEdits(t *testing.T) {
	add, remove := Request{Command: "new"}, Request{Remove: true}
	for _, test := range []struct {
		client       string
		request      Request
		before, want string
	}{
		{"VS Code", add, "", "{\n  \"servers\": {\n    \"sindexer\": {\n      \"type\": \"stdio\",\n      \"command\": \"new\",\n      \"args\": [\"mcp\"]\n    }\n  }\n}\n"},
		{"gemini", add, "{\n\t\"mcpServers\": { // mine\n\t\t\"a\": {},\n\t}\n}",
			"{\n\t\"mcpServers\": { // mine\n\t\t\"sindexer\": {\n\t\t\t\"command\": \"new\",\n\t\t\t\"args\": [\"mcp\"]\n\t\t},\n\t\t\"a\": {},\n\t}\n}"},
		{"claude", add, `{"mcpServers":{"sindexer":{"command":"old","args":[],"env":{"A":"1"}}}}`,
			`{"mcpServers":{"sindexer":{"command":"new","args":["mcp"],"env":{"A":"1"}}}}`},
		{"cursor", remove, "{\"mcpServers\": {\n \"a\": {}, // keep\n \"sindexer\": {}\n}}", "{\"mcpServers\": {\n \"a\": {} // keep\n}}"},
		{"cursor", remove, `{"x":1,"mcpServers":{"sindexer":{}}}`, `{"x":1,"mcpServers":{}}`},
		{"codex", add, "model = 'x'\n", "model = 'x'\n\n[mcp_servers.sindexer]\ncommand = \"new\"\nargs = [\"mcp\"]\n" + listedVariables},
		{"codex", add, "[mcp_servers.'sindexer']\ncommand = '''old''' # why\n", "[mcp_servers.'sindexer']\ncommand = \"new\" # why\nargs = [\"mcp\"]\n" + listedVariables},
		{"codex", add, "[mcp_servers.sindexer]\ncommand = 'a'\nargs = []\nenv_vars = [ # mine\n 'XDG_CACHE_HOME']\n[mcp_servers.sindexer.env]\nA = '1'",
			"[mcp_servers.sindexer]\ncommand = \"new\"\nargs = [\"mcp\"]\nenv_vars = [\"XDG_CONFIG_HOME\",\"SINDEXER_HOME\", # mine\n 'XDG_CACHE_HOME']\n[mcp_servers.sindexer.env]\nA = '1'"},
		{"opencode", add, `{"mcp":{"sindexer":{"command":["old"],"environment":{"A":"1"}}}}`,
			`{"mcp":{"sindexer":{"command":["new","mcp"],"environment":{"A":"1"}}}}`},
		{"codex", remove, "[mcp_servers.sindexer]\nargs = [\n 'a',\n]\n\n# about b\n[mcp_servers.b]\nx = '''\n[mcp_servers.sindexer]\n'''\n\n" +
			"[mcp_servers.sindexer.env]\nA = '1'\n", "\n# about b\n[mcp_servers.b]\nx = '''\n[mcp_servers.sindexer]\n'''\n"},
		{"codex", remove, "[mcp_servers]\nsindexer = { command = 'a' }\nb.command = 'b'\n", "[mcp_servers]\nb.command = 'b'\n"},
	} {
		if got, err := scratchClient(t, test.client).edit(test.before, test.request); got != test.want || err != nil {
			t.Errorf("%s: %q became %q (%v), want %q", test.client, test.before, got, err, test.want)
		}
	}
}

func TestFilesThatCannotBeEditedSafelyAreRefused(t *testing.T) {
	for _, test := range [][3]string{
		{"cursor", "{\n\"a\": }", "line 2"}, {"cursor", `[]`, "not a JSON object"}, {"cursor", `null`, "not a JSON object"},
		{"cursor", `{"mcpServers": []}`, "does not map"}, {"cursor", `{"mcpServers": {"sindexer": null}}`, "does not map"},
		{"cursor", `{"mcpServers": {"sindexer": {"url": "https://example.com"}}}`, "--remove"},
		{"cursor", `{"mcpServers": {"sindexer": {"command": "cargo", "args": ["run"]}}}`, "--remove"},
		{"codex", "a = 1\n[", "line 2"}, {"codex", `mcp_servers = { a = { command = "a" } }`, "by hand"},
	} {
		if _, err := scratchClient(t, test[0]).edit(test[1], Request{Command: "new"}); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q gave %v, want an error with %q", test[1], err, test[2])
		}
	}
}

// commentedJSON draws an object with any layout, which may have other servers.
func commentedJSON(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\r\n  ", " // a, \"b\" }\n", "/* {\n, */"}).Draw(t, "gap")
	}
	object := func(name, value string) string {
		comma := rapid.SampledFrom([]string{"", ",", `,"z":1e400`}).Draw(t, "more")
		return "{" + gap() + name + gap() + ":" + gap() + value + gap() + comma + gap() + "}"
	}
	name := rapid.SampledFrom([]string{`"mcpServers"`, `"other"`}).Draw(t, "name")
	return gap() + object(name, object(`"a"`, `{"command":"a"}`)) + gap()
}

func commentedTOML(t *rapid.T) string {
	lines := rapid.SliceOfDistinct(rapid.SampledFrom([]string{
		"", "# note", "a = 1", "[mcp_servers.b]", "[[list]]", "s = \"\"\"\n[mcp_servers.sindexer]\n\"\"\"", " ",
	}), rapid.ID).Draw(t, "lines")
	return strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line break"))
}

func TestAddingTwiceIsAddingOnceAndRemovingRestoresEveryByte(t *testing.T) {
	for name, draw := range map[string]func(*rapid.T) string{"cursor": commentedJSON, "codex": commentedTOML} {
		c := scratchClient(t, name)
		rapid.Check(t, func(t *rapid.T) {
			original, add := draw(t), Request{Command: rapid.StringMatching(`[a-zé "\\<\t]+`).Draw(t, "command")}
			added := must(c.edit(original, add))
			if entry := c.entry(c.open(c.user.config, added)); entry["command"] != add.Command || must(c.edit(added, add)) != added {
				t.Fatalf("adding gave %q", added)
			}
			if restored := must(c.edit(added, Request{Remove: true})); restored != original {
				t.Fatalf("%q became %q and then %q", original, added, restored)
			}
		})
	}
}

func TestLinksPermissionsAndByteOrderMarksStay(t *testing.T) {
	c, target := scratchClient(t, "claude-code"), filepath.Join(t.TempDir(), "dotfile")
	const original = "\ufeff{\r\n  \"a\": 1\r\n}\r\n"
	write(t, target, original)
	mode := must(os.Stat(target)).Mode()
	if err := os.Symlink(target, c.user.config); err != nil || runtime.GOOS == "windows" {
		t.Skip("no symlinks")
	}
	apply(t, c, Request{Command: "new"})
	if text := string(must(os.ReadFile(target))); !strings.Contains(text, "\"new\",\r\n") || must(os.Stat(target)).Mode() != mode {
		t.Errorf("the link's target is %q", text)
	}
	if apply(t, c, Request{Remove: true}); string(must(os.ReadFile(target))) != original {
		t.Error("the file was not restored")
	}
	if err := os.Symlink(target, "CLAUDE.md"); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Plan(Request{Command: "new", Project: true, Note: true}); err == nil {
		t.Error("a project's link led out of it")
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	c := scratchClient(t, "claude-code")
	change := must(c.Plan(Request{Command: "new"}))[0]
	write(t, change.Path, `{"new": true}`)
	if err := change.Apply(); err == nil || string(must(os.ReadFile(change.Path))) != `{"new": true}` {
		t.Errorf("Apply returned %v", err)
	}
}

func TestNoteLeavesTheTextAroundIt(t *testing.T) {
	noted := must(editNote("# Rules\n", false)) + "\nMore.\n"
	if must(editNote(noted, false)) != noted || must(editNote(noted, true)) != "# Rules\n\nMore.\n" {
		t.Errorf("the note in %q is not kept, or not removed cleanly", noted)
	}
	if _, err := editNote(noteStart+"\nMy own text.\n", true); err == nil {
		t.Error("half a note was accepted")
	}
}

func TestDiffHidesKeys(t *testing.T) {
	diff := Change{before: "same\nAPI_KEY = 'a'\nbetween\n", after: "same\nbetween\n" + `{"token": "b\"c", "KEY": "${KEY}"}`}.Diff()
	if got, want := strings.Join(diff, "\n"), "- API_KEY = \"***\"\n"+`+ {"token": "***", "KEY": "${KEY}"}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
