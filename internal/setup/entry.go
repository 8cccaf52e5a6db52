package setup

import (
	"errors"
	"fmt"
	"reflect"
)

// serverVerb is the argument with which an entry starts the server.
const serverVerb = "mcp"

func (c Client) entryKeys() keys { return keys{c.section, serverName} }

func (c Client) envKeys() keys {
	if c.listsCommand {
		return c.entryKeys().to("environment")
	}
	return c.entryKeys().to("env")
}

// entry returns sindexer's entry, which is nil if there is none or the document has an error.
func (c Client) entry(d *document) table {
	section, hasSection := d.root[c.section]
	servers, sectionOK := section.(table)
	value, hasEntry := servers[serverName]
	entry, entryOK := value.(table)
	if hasSection && !sectionOK || hasEntry && !entryOK {
		d.err = fmt.Errorf("%s does not map names to servers; correct the file and try again", c.section)
	}
	return entry
}

// commandOf returns what an entry starts, which is "" for a remote server.
func commandOf(entry table) (command string, arguments []any) {
	if words, _ := entry["command"].([]any); len(words) > 0 {
		command, _ = words[0].(string)
		return command, words[1:]
	}
	command, _ = entry["command"].(string)
	arguments, _ = entry["args"].([]any)
	return command, arguments
}

// editEntry keeps all of an existing entry but its command line, so that its environment carries over.
func (c Client) editEntry(d *document, r Request) {
	at, entry := c.entryKeys(), c.entry(d)
	command, arguments := commandOf(entry)
	switch hasOwn := len(arguments) > 0 && !reflect.DeepEqual(arguments, []any{serverVerb}); {
	case d.err != nil:
		return
	case r.Remove:
		d.unset(at)
		return
	case entry != nil && command != r.Command && (command == "" || hasOwn):
		d.err = errors.New("its sindexer entry has a URL or arguments of its own; --remove takes it out, to start afresh")
		return
	case hasOwn: // it starts this program as its owner wishes
	case c.listsCommand:
		d.set(at.to("command"), []string{r.Command, serverVerb})
	case c.section == "mcp_servers": // TOML gains keys at the end, and JSON at the front
		d.set(at.to("command"), r.Command)
		d.set(at.to("args"), []string{serverVerb})
	default:
		d.set(at.to("args"), []string{serverVerb})
		d.set(at.to("command"), r.Command)
	}
	if entry == nil && c.transport != "" {
		d.set(at.to("type"), c.transport)
	}
	if entry == nil && c.namesTools {
		d.set(at.to("tools"), []string{"*"})
	}
	c.passEnvironment(d, r)
}

// Registration is what one of a client's files says about sindexer.
type Registration struct {
	File string
	// Found is set if there is an entry. Its Command is empty if it names a remote server, or only the client can tell.
	Found   bool
	Command string
	Env     map[string]string

	project bool
	passing passing
	// listed names the variables that the entry asks for.
	listed []any
}

// Registration reads the client's file for this user, or for the project in the working folder.
func (c Client) Registration(project bool) (Registration, error) {
	r := Registration{File: c.files(project).config, Env: map[string]string{}, project: project, passing: c.passing}
	if r.File == "" {
		return r, nil
	}
	_, text, err := readIfExists(r.File)
	if err != nil {
		return r, err
	}
	d := c.open(r.File, text)
	entry := c.entry(d)
	if d.err != nil {
		return r, fmt.Errorf("%s: %w", r.File, d.err)
	}
	r.Found, r.listed = entry != nil, d.list(c.entryKeys().to("env_vars"))
	if command, _ := commandOf(entry); !isReference(command) {
		r.Command = command
	}
	env, _ := d.get(c.envKeys()).(table)
	for name, value := range env {
		r.Env[name] = fmt.Sprint(value)
	}
	return r, nil
}
