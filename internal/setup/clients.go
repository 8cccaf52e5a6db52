// Package setup registers sindexer with MCP clients by editing their configuration files.
//
// An edit splices the file's text, so that comments, order and layout stay, and is checked by parsing the result.
package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// serverName is the name of sindexer's entry.
const serverName = "sindexer"

// Client is a program that can run MCP servers.
type Client struct {
	// Name is what the command line calls it, and Title what people do.
	Name, Title string
	alias       string
	// program is its name on PATH, and traces are what it makes when it first runs.
	program string
	traces  []string
	// section holds the servers in the client's configuration.
	section string
	// transport is the type that an entry states, if any.
	transport string
	// listsCommand says that an entry has the command and its arguments in one list, and calls its env "environment".
	listsCommand bool
	// namesTools says that an entry must say which tools the agent may see.
	namesTools bool
	passing    passing
	// permit is nil for a client that reads a file of rules for each server.
	permit permit
	// events are those at which the hook runs.
	events        []string
	user, project files
}

// files are where a client looks in one scope. Each is empty if it has no such file; skills is a folder.
type files struct{ config, note, skills, permissions, hooks string }

// Clients lists the supported clients, with their files for this user.
func Clients() ([]Client, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	apps, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	return []Client{
		claudeCode(home), claudeDesktop(apps), codex(home), cursor(home), vscode(home, apps), gemini(home),
		opencode(home), copilot(home), zed(home, apps), windsurf(home), cline(home, apps), kiro(home),
	}, nil
}

// sharedSkills is the folder that most clients read. One that met the skill in two folders would report a conflict.
const sharedSkills = ".agents/skills"

// join makes a path for this system of parts that are written with slashes.
func join(parts ...string) string { return filepath.Join(parts...) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// firstExisting returns the first of some paths that exists, or else the usual one.
func firstExisting(usual string, paths ...string) string {
	if i := slices.IndexFunc(paths, exists); i >= 0 {
		return paths[i]
	}
	return usual
}

func claudeCode(home string) Client {
	chosen := os.Getenv("CLAUDE_CONFIG_DIR")
	dir, config := cmp.Or(chosen, join(home, ".claude")), join(cmp.Or(chosen, home), ".claude.json")
	settings, shared := join(dir, "settings.json"), join(".claude/settings.json")
	return Client{
		Name: "claude-code", Title: "Claude Code", alias: "claude", program: "claude", traces: []string{config},
		section: "mcpServers", transport: "stdio", passing: passesAll, events: []string{sessionStart, subagentStart},
		permit:  listed("mcp__sindexer__", "permissions", "allow"),
		user:    files{config, join(dir, "CLAUDE.md"), join(dir, "skills"), settings, settings},
		project: files{".mcp.json", "CLAUDE.md", ".claude/skills", shared, shared},
	}
}

func claudeDesktop(apps string) Client {
	const name = "claude_desktop_config.json"
	dir := join(apps, "Claude")
	traces := []string{dir}
	// Windows shows a packaged program its own copy of a file in the usual folder, or the usual file if it has none.
	if local := os.Getenv("LocalAppData"); local != "" {
		packages, _ := os.ReadDir(join(local, "Packages")) // without the folder, nothing is packaged
		for _, entry := range packages {
			if own := join(local, "Packages", entry.Name(), "LocalCache/Roaming/Claude"); strings.HasPrefix(entry.Name(), "Claude_") {
				traces = append(traces, join(local, "Packages", entry.Name()))
				if exists(join(own, name)) || !exists(join(dir, name)) {
					dir = own
				}
			}
		}
	}
	return Client{
		Name: "claude-desktop", Title: "Claude Desktop", traces: traces, section: "mcpServers",
		user: files{config: join(dir, name)},
	}
}

func codex(home string) Client {
	dir := cmp.Or(os.Getenv("CODEX_HOME"), join(home, ".codex"))
	config, shared := join(dir, "config.toml"), join(".codex/config.toml")
	return Client{
		Name: "codex", Title: "Codex", program: "codex", traces: []string{dir},
		section: "mcp_servers", passing: passesListed, events: []string{sessionStart, subagentStart},
		permit:  keyed([]string{"mcp_servers", serverName, "tools"}, "", "approval_mode", "approve"),
		user:    files{config, join(dir, "AGENTS.md"), join(home, sharedSkills), config, join(dir, "hooks.json")},
		project: files{shared, "AGENTS.md", sharedSkills, shared, join(".codex/hooks.json")},
	}
}

func cursor(home string) Client {
	return Client{
		Name: "cursor", Title: "Cursor", program: "cursor", traces: []string{join(home, ".cursor")},
		section: "mcpServers", transport: "stdio",
		user:    files{config: join(home, ".cursor/mcp.json"), skills: join(home, sharedSkills)},
		project: files{config: join(".cursor/mcp.json"), note: "AGENTS.md", skills: sharedSkills},
	}
}

func vscode(home, apps string) Client {
	return Client{
		Name: "vscode", Title: "VS Code", program: "code", traces: []string{join(apps, "Code/User")},
		section: "servers", transport: "stdio",
		user:    files{config: join(apps, "Code/User/mcp.json"), skills: join(home, sharedSkills)},
		project: files{config: join(".vscode/mcp.json"), note: "AGENTS.md", skills: sharedSkills},
	}
}

func gemini(home string) Client {
	home = cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home)
	config, shared := join(home, ".gemini/settings.json"), join(".gemini/settings.json")
	return Client{
		Name: "gemini", Title: "Gemini CLI", program: "gemini", traces: []string{config},
		section: "mcpServers", passing: passesAllButKeys, events: []string{sessionStart},
		user:    files{config, join(home, ".gemini/GEMINI.md"), join(home, sharedSkills), join(home, ".gemini/policies/sindexer.toml"), config},
		project: files{shared, "GEMINI.md", sharedSkills, "", shared},
	}
}

func xdgConfig(home string) string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), join(home, ".config"))
}

func opencode(home string) Client {
	dir := join(xdgConfig(home), "opencode")
	configIn := func(dir string) string {
		return firstExisting(join(dir, "opencode.json"), join(dir, "opencode.json"), join(dir, "opencode.jsonc"))
	}
	return Client{
		Name: "opencode", Title: "OpenCode", program: "opencode", traces: []string{dir},
		section: "mcp", transport: "local", listsCommand: true, passing: passesAll,
		user:    files{config: configIn(dir), note: join(dir, "AGENTS.md"), skills: join(home, sharedSkills)},
		project: files{config: configIn("."), note: "AGENTS.md", skills: sharedSkills},
	}
}

func copilot(home string) Client {
	dir := cmp.Or(os.Getenv("COPILOT_HOME"), join(home, ".copilot"))
	return Client{
		Name: "copilot", Title: "Copilot CLI", program: "copilot", traces: []string{dir},
		section: "mcpServers", transport: "stdio", namesTools: true,
		user:    files{config: join(dir, "mcp-config.json"), note: join(dir, "copilot-instructions.md"), skills: join(home, sharedSkills)},
		project: files{config: join(".github/mcp.json"), note: "AGENTS.md", skills: sharedSkills},
	}
}

func zed(home, apps string) Client {
	dir := join(apps, "zed")
	if runtime.GOOS == "darwin" {
		dir = join(home, ".config/zed")
	}
	config := join(dir, "settings.json")
	return Client{
		Name: "zed", Title: "Zed", traces: []string{dir}, // other programs are called zed too
		section: "context_servers",
		permit:  keyed([]string{"agent", "tool_permissions", "tools"}, "mcp:sindexer:", "default", "allow"),
		user:    files{config: config, skills: join(home, sharedSkills), permissions: config},
		project: files{config: join(".zed/settings.json"), note: "AGENTS.md", skills: sharedSkills},
	}
}

func windsurf(home string) Client {
	dir := join(home, ".codeium/windsurf")
	return Client{
		Name: "windsurf", Title: "Windsurf", program: "windsurf", traces: []string{dir}, section: "mcpServers",
		user: files{config: join(dir, "mcp_config.json"), note: join(dir, "memories/global_rules.md"), skills: join(dir, "skills")},
	}
}

func cline(home, apps string) Client {
	const name = "settings/cline_mcp_settings.json"
	dir := cmp.Or(os.Getenv("CLINE_DIR"), join(home, ".cline"))
	usual := join(cmp.Or(os.Getenv("CLINE_DATA_DIR"), join(dir, "data")), name)
	older := join(apps, "Code/User/globalStorage/saoudrizwan.claude-dev", name) // the extension before version 4
	config := cmp.Or(os.Getenv("CLINE_MCP_SETTINGS_PATH"), firstExisting(usual, usual, older))
	return Client{
		Name: "cline", Title: "Cline", program: "cline", traces: []string{join(dir, "data"), config},
		section: "mcpServers", permit: listed("", "mcpServers", serverName, "autoApprove"),
		user: files{config: config, skills: join(dir, "skills"), permissions: config},
	}
}

func kiro(home string) Client {
	config, shared := join(home, ".kiro/settings/mcp.json"), join(".kiro/settings/mcp.json")
	return Client{
		Name: "kiro", Title: "Kiro", program: "kiro-cli", traces: []string{join(home, ".kiro")},
		section: "mcpServers", permit: listed("", "mcpServers", serverName, "autoApprove"),
		user:    files{config: config, skills: join(home, ".kiro/skills"), permissions: config},
		project: files{config: shared, note: "AGENTS.md", skills: ".kiro/skills", permissions: shared},
	}
}

// Find returns the client with a name or title, in any case and with or without separators.
func Find(clients []Client, name string) (Client, error) {
	plain := func(s string) string {
		return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(s))
	}
	var names []string
	for _, c := range clients {
		if plain(name) != "" && slices.Contains([]string{plain(c.Name), plain(c.Title), c.alias}, plain(name)) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return Client{}, fmt.Errorf("unknown client %q; use one of: %s", name, strings.Join(names, ", "))
}

// Installed reports whether the client is on PATH or has run for this user.
func (c Client) Installed() bool {
	_, err := exec.LookPath(c.program)
	return err == nil || slices.ContainsFunc(c.traces, exists)
}

func (c Client) files(project bool) files {
	if project {
		return c.project
	}
	return c.user
}
