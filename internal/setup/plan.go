package setup

import (
	"errors"
	"fmt"
	"reflect"
)

// Request says what [Client.Plan] is to do.
type Request struct {
	// Command starts the server.
	Command string
	// Project picks the files of the working folder, and not the user's.
	Project bool
	// Note adds a note to the client's file of instructions.
	Note bool
	// Remove takes out the entry and the note.
	Remove bool
}

// serverVerb is the argument with which a new entry starts the server.
const serverVerb = "mcp"

// table is a JSON object or a TOML table.
type table = map[string]any

// format edits sindexer's entry in one kind of file. Its edits may assume text that decodes.
type format interface {
	decode(text string) (table, error)
	add(text, command string) string
	setCommand(text, command string) string
	remove(text string) string
}

// Plan returns the changes that a request needs, which are none if it has been carried out before.
func (c Client) Plan(r Request) (changes []Change, err error) {
	in := c.files(r.Project)
	switch wantsNote := r.Note && !r.Remove; {
	case in.config == "":
		return nil, fmt.Errorf("%s has no configuration per project; leave out --project", c.Title)
	case wantsNote && c.project.note == "":
		return nil, fmt.Errorf("%s reads no file of instructions; leave out --note", c.Title)
	case wantsNote && in.note == "":
		return nil, fmt.Errorf("%s reads %s only in a project; add --project, or leave out --note", c.Title, c.project.note)
	}
	changes, err = appendChange(nil, in.config, r.Project, func(text string) (string, error) { return c.edit(text, r) })
	if err == nil && in.note != "" && (r.Note || r.Remove) {
		return appendChange(changes, in.note, r.Project, func(text string) (string, error) { return editNote(text, r.Remove) })
	}
	return changes, err
}

// split decodes a file into sindexer's entry, which is nil if there is none, and everything else.
func (c Client) split(text string) (entry, rest table, err error) {
	if rest, err = c.format().decode(text); err != nil {
		return nil, nil, err
	}
	section, hasSection := rest[c.section]
	servers, sectionOK := section.(table)
	value, hasEntry := servers[serverName]
	entry, entryOK := value.(table)
	if hasSection && !sectionOK || hasEntry && !entryOK {
		return nil, nil, fmt.Errorf("%s does not map names to servers", c.section)
	}
	if delete(servers, serverName); len(servers) == 0 {
		delete(rest, c.section)
	}
	return entry, rest, nil
}

// edit keeps all of an existing entry but its command, so that its environment carries over.
func (c Client) edit(text string, r Request) (string, error) {
	entry, rest, err := c.split(text)
	if err != nil {
		return "", fmt.Errorf("%w; correct the file and try again", err)
	}
	arguments, _ := entry["args"].([]any)
	var edited string
	switch f := c.format(); {
	case r.Remove && entry == nil, !r.Remove && entry["command"] == r.Command:
		return text, nil
	case r.Remove:
		edited = f.remove(text)
	case entry == nil:
		edited = f.add(text, r.Command)
	case entry["command"] == nil || len(arguments) > 0 && !reflect.DeepEqual(arguments, []any{serverVerb}):
		return "", errors.New("its sindexer entry has a URL or arguments of its own; --remove takes it out, to start afresh")
	default:
		edited = f.setCommand(text, r.Command)
	}
	newEntry, newRest, err := c.split(edited)
	if err != nil || !reflect.DeepEqual(rest, newRest) || r.Remove && newEntry != nil || !r.Remove && newEntry["command"] != r.Command {
		return "", fmt.Errorf("the way it writes %s cannot be edited safely; change the sindexer entry by hand", c.section)
	}
	return edited, nil
}
