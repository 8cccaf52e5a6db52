package setup

import (
	"fmt"
	"slices"
)

// Request says what [Client.Plan] is to do.
type Request struct {
	// Command starts the server, which is to see what it would in Shell.
	Command string
	Shell   Shell
	// Project picks the files of the working folder, and not the user's.
	Project bool
	// Note adds a note to the client's file of instructions, and NoSkill leaves out the skill.
	Note, NoSkill bool
	// Allow lets the client call the reading tools without asking, and Hook has it tell each new agent of them.
	Allow, Hook bool
	// Remove takes out all of these with the entry, but for a note or skill that one of the Others still uses.
	Remove bool
	Others []Client
}

// Fit returns as much of a request as the client can follow, and false if that is nothing.
func (c Client) Fit(r Request) (Request, bool) {
	in := c.files(r.Project)
	r.Note, r.Allow, r.Hook = r.Note && in.note != "", r.Allow && in.permissions != "", r.Hook && in.hooks != ""
	return r, in.config != ""
}

// check refuses a request that the client cannot follow in full.
func (c Client) check(r Request) error {
	switch fitted, ok := c.Fit(r); {
	case !ok:
		return fmt.Errorf("%s has no configuration per project; leave out --project", c.Title)
	case r.Remove:
	case r.Note != fitted.Note && c.project.note == "":
		return fmt.Errorf("setup knows no file of instructions for %s; leave out --note", c.Title)
	case r.Note != fitted.Note:
		return fmt.Errorf("%s reads %s only in a project; add --project, or leave out --note", c.Title, c.project.note)
	case r.Allow != fitted.Allow:
		return fmt.Errorf("setup cannot allow tools in %s here; leave out --allow", c.Title)
	case r.Hook != fitted.Hook:
		return fmt.Errorf("setup has no hook for %s; leave out --hook", c.Title)
	}
	return nil
}

// step is one edit of one file.
type step struct {
	path   string
	wanted bool
	edit   func(text string) (string, error)
}

// structured returns a step that edits a JSON or TOML file.
func (c Client) structured(path string, wanted bool, edit func(*document)) step {
	return step{path, wanted, func(text string) (string, error) {
		d := c.open(path, text)
		edit(d)
		return d.text, d.err
	}}
}

// Plan returns the changes that a request needs, which are none if it has been carried out before.
func (c Client) Plan(r Request) (changes []Change, err error) {
	if err := c.check(r); err != nil {
		return nil, err
	}
	in := c.files(r.Project)
	steps := []step{
		c.structured(in.config, true, func(d *document) { c.editEntry(d, r) }),
		c.permission(in, r),
		// A hook that is there follows the program when it moves.
		c.structured(in.hooks, r.Hook || c.hasHook(in), func(d *document) { c.editHook(d, r) }),
		{in.note, r.Note, func(text string) (string, error) { return editNote(text, r.Remove) }},
		wholeFile(in.skill(), !r.NoSkill, skill, r.Remove),
	}
	if r.Remove {
		slices.Reverse(steps) // which restores the text of a file that several have edited
	}
	for _, s := range steps {
		if s.path == "" || r.Remove && r.othersUse(s.path) || !r.Remove && !s.wanted {
			continue
		}
		if changes, err = appendChange(changes, s.path, r.Project, s.edit); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// othersUse reports whether a file holds the note or skill of another client that is registered.
func (r Request) othersUse(path string) bool {
	return slices.ContainsFunc(r.Others, func(other Client) bool {
		if in := other.files(r.Project); path != in.note && path != in.skill() {
			return false
		}
		found, _ := other.Registration(r.Project) // a faulty file registers nothing
		return found.Found
	})
}
