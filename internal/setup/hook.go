package setup

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The hook runs only when an agent starts, so it has no command or tool call of the agent's to block or rewrite.
const sessionStart, subagentStart = "SessionStart", "SubagentStart"

// hookArguments end the hook's command line, and tell it from the user's own hooks.
func (c Client) hookArguments() string { return " agent-hook " + c.Name }

// shellWord writes a program's path for the shell in which a client runs hooks.
func shellWord(path string) (string, error) {
	switch path = filepath.ToSlash(path); {
	case regexp.MustCompile(`^[\pL\pN_./:+-]+$`).MatchString(path):
		return path, nil
	case runtime.GOOS == "windows": // Bash, PowerShell and cmd agree on no way to quote a command
		return "", fmt.Errorf("a hook cannot start %s; move the program to a folder without spaces or punctuation", path)
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'", nil
}

// editHook adds the hook to each event, renews its command or takes it out. An event has groups, which have handlers.
func (c Client) editHook(d *document, r Request) {
	program, err := shellWord(r.Command)
	if err != nil && r.Hook && !r.Remove {
		d.err = err
	}
	for _, event := range c.events {
		groups, found := keys{"hooks", event}, false
		for g := range slices.Backward(d.list(groups)) {
			group := groups.to(strconv.Itoa(g))
			for h := range slices.Backward(d.list(group.to("hooks"))) {
				handler := group.to("hooks", strconv.Itoa(h))
				if command, _ := d.get(handler.to("command")).(string); !strings.HasSuffix(command, c.hookArguments()) {
					continue
				}
				switch found = true; {
				case r.Remove && len(d.list(group.to("hooks"))) == 1:
					d.unset(group)
				case r.Remove:
					d.unset(handler)
				case err == nil:
					d.set(handler.to("command"), program+c.hookArguments())
				}
			}
		}
		if !found && r.Hook && !r.Remove {
			d.include(groups, table{"hooks": []table{{"type": "command", "command": program + c.hookArguments()}}})
		}
	}
}

// AnswerHook reads a client's event and tells the new agent about the tools. It returns the folder of a session that
// starts, whose index is worth warming. Any other input gets no answer.
func AnswerHook(in io.Reader, out io.Writer) (folder string) {
	var event struct {
		Name   string `json:"hook_event_name"`
		Folder string `json:"cwd"`
	}
	const longestEvent = 1 << 20
	if json.NewDecoder(io.LimitReader(in, longestEvent)).Decode(&event) != nil || event.Name != sessionStart && event.Name != subagentStart {
		return ""
	}
	reply := table{"hookSpecificOutput": table{"hookEventName": event.Name, "additionalContext": advice}}
	if json.NewEncoder(out).Encode(reply) != nil || event.Name != sessionStart || !filepath.IsAbs(event.Folder) {
		return ""
	}
	return event.Folder
}

// hasHook reports whether a file may hold the hook.
func (c Client) hasHook(in files) bool {
	_, text, _ := readIfExists(in.hooks) // one that cannot be read runs no hook
	return strings.Contains(text, c.hookArguments())
}
