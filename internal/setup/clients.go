// Package setup registers sindexer with MCP clients by editing their configuration files.
//
// An edit splices the file's text, so that comments, order and layout stay, and is checked by parsing the result.
package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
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
	// section holds the servers in the client's configuration.
	section string
	// typed says that an entry states its transport.
	typed         bool
	user, project files
}

// files are where a client looks in one scope. Either is empty if it has no such file.
type files struct{ config, note string }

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
	join := filepath.Join
	claude := os.Getenv("CLAUDE_CONFIG_DIR")
	codex := cmp.Or(os.Getenv("CODEX_HOME"), join(home, ".codex"))
	gemini := join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	return []Client{{
		Name: "claude-code", Title: "Claude Code", alias: "claude", section: "mcpServers", typed: true,
		user:    files{join(cmp.Or(claude, home), ".claude.json"), join(cmp.Or(claude, join(home, ".claude")), "CLAUDE.md")},
		project: files{".mcp.json", "CLAUDE.md"},
	}, {
		Name: "claude-desktop", Title: "Claude Desktop", section: "mcpServers",
		user: files{config: join(apps, "Claude", "claude_desktop_config.json")},
	}, {
		Name: "codex", Title: "Codex", section: "mcp_servers",
		user:    files{join(codex, "config.toml"), join(codex, "AGENTS.md")},
		project: files{join(".codex", "config.toml"), "AGENTS.md"},
	}, {
		Name: "cursor", Title: "Cursor", section: "mcpServers", typed: true,
		user:    files{config: join(home, ".cursor", "mcp.json")},
		project: files{join(".cursor", "mcp.json"), "AGENTS.md"},
	}, {
		Name: "vscode", Title: "VS Code", section: "servers", typed: true,
		user:    files{config: join(apps, "Code", "User", "mcp.json")},
		project: files{join(".vscode", "mcp.json"), "AGENTS.md"},
	}, {
		Name: "gemini", Title: "Gemini CLI", section: "mcpServers",
		user:    files{join(gemini, "settings.json"), join(gemini, "GEMINI.md")},
		project: files{join(".gemini", "settings.json"), "GEMINI.md"},
	}}, nil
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

func (c Client) files(project bool) files {
	if project {
		return c.project
	}
	return c.user
}

func (c Client) format() format {
	if filepath.Ext(c.user.config) == ".toml" {
		return tomlFormat{c.section}
	}
	return jsonFormat{c.section, c.typed}
}

// Registration is what one of a client's files says about sindexer.
type Registration struct {
	File string
	// Found is set if there is an entry. Its Command is empty if it names a remote server.
	Found   bool
	Command string
	Env     map[string]string
}

// Registration reads the client's file for this user, or for the project in the working folder.
func (c Client) Registration(project bool) (Registration, error) {
	r := Registration{File: c.files(project).config, Env: map[string]string{}}
	if r.File == "" {
		return r, nil
	}
	_, text, err := readIfExists(r.File)
	if err != nil {
		return r, err
	}
	entry, _, err := c.split(text)
	if err != nil {
		return r, fmt.Errorf("%s: %w", r.File, err)
	}
	r.Found = entry != nil
	r.Command, _ = entry["command"].(string)
	env, _ := entry["env"].(table)
	for name, value := range env {
		r.Env[name] = fmt.Sprint(value)
	}
	return r, nil
}
