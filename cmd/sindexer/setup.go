package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/internal/setup"
)

// setupReply is what setup did to a client's files, or without a client, the state of each.
type setupReply struct {
	Message string        `json:"message"`
	Changes []fileChange  `json:"changes"`
	Clients []clientState `json:"clients,omitempty"`
	// failures are those of single clients under --all.
	failures error
}

type fileChange struct {
	File string   `json:"file"`
	Diff []string `json:"diff"`
}

type clientState struct {
	Name       string `json:"name"`
	File       string `json:"file"`
	Registered bool   `json:"registered"`
	Installed  bool   `json:"installed"`
}

func setupVerb() *cobra.Command {
	var request setup.Request
	var dryRun, all bool
	var chosen []setup.Client
	command := verb[setupReply]{
		use:   "setup [CLIENT]",
		short: "Register sindexer with a coding agent or editor, or with all that are installed",
		example: "  sindexer setup                  # list the clients\n  sindexer setup --all\n  sindexer setup claude-code --allow --hook\n" +
			"  sindexer setup codex --project --note\n  sindexer setup cursor --remove --dry-run",
		standalone: true,
		run: func(context.Context, invocation) (setupReply, error) {
			if len(chosen) == 0 && !all {
				return listClients(request.Project)
			}
			return setUp(chosen, request, all, dryRun)
		},
		show:    showSetup,
		verdict: func(reply setupReply) error { return reply.failures },
	}.command().Command
	command.Args = func(_ *cobra.Command, args []string) (err error) {
		chosen, err = chooseClients(strings.Join(args, " "), all, &request)
		return err
	}
	command.ValidArgsFunction = completeClient
	flags := command.Flags()
	flags.BoolVar(&all, "all", false, "take every client that is installed")
	flags.BoolVar(&request.Project, "project", false, "change the working folder's configuration, not the user's")
	flags.BoolVar(&request.Note, "note", false, "also tell agents about sindexer in AGENTS.md, CLAUDE.md or GEMINI.md")
	flags.BoolVar(&request.Allow, "allow", false, "let the client call the tools that only read without asking")
	flags.BoolVar(&request.Hook, "hook", false, "tell each new agent about the tools, and warm the index")
	flags.BoolVar(&request.NoSkill, "no-skill", false, "leave out the skill")
	flags.BoolVar(&request.Remove, "remove", false, "take out all that setup adds")
	flags.BoolVar(&dryRun, "dry-run", false, "show the change without making it")
	return command
}

// chooseClients returns the clients to change, and tells the request of the others.
func chooseClients(name string, all bool, request *setup.Request) (chosen []setup.Client, err error) {
	switch {
	case all && name != "":
		return nil, errors.New("give CLIENT or --all, not both")
	case !all && name == "" && (request.Remove || request.Note || request.Allow || request.Hook || request.NoSkill):
		return nil, errors.New("missing CLIENT or --all")
	case !all && name == "":
		return nil, nil
	}
	clients, err := setup.Clients()
	if err != nil {
		return nil, asFailure(err)
	}
	var named setup.Client
	if !all {
		named, err = setup.Find(clients, name)
	}
	for _, client := range clients {
		// A client that has since been uninstalled may still have an entry to remove.
		if _, fits := client.Fit(*request); client.Name == named.Name || all && fits && (request.Remove || client.Installed()) {
			chosen = append(chosen, client)
		} else {
			request.Others = append(request.Others, client)
		}
	}
	return chosen, err
}

func completeClient(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	clients, _ := setup.Clients() // without a home folder there is nothing to offer
	for _, client := range clients {
		names = append(names, client.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func listClients(project bool) (setupReply, error) {
	reply := setupReply{Message: "Run 'sindexer setup CLIENT' to register with one, or 'sindexer setup --all' for all that are installed.", Changes: []fileChange{}}
	clients, err := setup.Clients()
	for _, client := range clients {
		if found, _ := client.Registration(project); found.File != "" { // doctor reports a faulty file
			reply.Clients = append(reply.Clients, clientState{client.Name, found.File, found.Found, client.Installed()})
		}
	}
	return reply, err
}

// setUp carries out a request. With all, each client gets what it can take, and one's fault does not stop the others.
func setUp(clients []setup.Client, request setup.Request, all, dryRun bool) (reply setupReply, err error) {
	if len(clients) == 0 {
		return reply, errors.New("no client is installed that setup knows; 'sindexer setup' lists them")
	}
	if request.Command, err = ownCommand(request.Project); err != nil && !request.Remove {
		return reply, err
	}
	request.Shell, reply.Changes = setup.ReadShell(os.Getenv), []fileChange{}
	var changed, unchanged []string
	for _, client := range clients {
		own, before := request, len(reply.Changes)
		if all {
			own, _ = client.Fit(request)
		}
		switch err := reply.carryOut(client, own, dryRun); {
		case err != nil && !all:
			return reply, err
		case err != nil:
			reply.failures = errors.Join(reply.failures, err)
		case len(reply.Changes) > before:
			changed = append(changed, client.Title)
		default:
			unchanged = append(unchanged, client.Title)
		}
	}
	switch {
	case len(changed) == 0 && reply.failures != nil:
		reply.Message = "Not every client could be changed."
	case len(changed) == 0 && request.Remove && all:
		reply.Message = "Nothing to remove."
	case len(changed) == 0 && request.Remove:
		reply.Message = "Nothing to remove from " + unchanged[0] + "."
	case len(changed) == 0 && len(unchanged) == 1:
		reply.Message = unchanged[0] + " is already set up."
	case len(changed) == 0:
		reply.Message = strings.Join(unchanged, ", ") + " are already set up."
	case dryRun:
		reply.Message = "Dry run: nothing was changed."
	case request.Remove:
		reply.Message = "Removed sindexer from " + strings.Join(changed, ", ") + "."
	default:
		reply.Message = "Restart " + strings.Join(changed, ", ") + " to use sindexer."
	}
	return reply, nil
}

func (r *setupReply) carryOut(client setup.Client, request setup.Request, dryRun bool) error {
	changes, err := client.Plan(request)
	for _, change := range changes {
		if !dryRun {
			if err := change.Apply(); err != nil {
				return err
			}
		}
		// A dry run meets a shared file once for each of its clients.
		if !slices.ContainsFunc(r.Changes, func(c fileChange) bool { return c.File == change.Path }) {
			r.Changes = append(r.Changes, fileChange{change.Path, change.Diff()})
		}
	}
	return err
}

// ownCommand returns how a client is to start this program. A user's entry gets a full path, as a desktop application
// lacks the shell's PATH; a project's is shared, so it gets the bare name if that works.
func ownCommand(shared bool) (string, error) {
	// The name on PATH is often a link that outlasts upgrades.
	if path, err := exec.LookPath("sindexer"); err == nil && isThisProgram(path) {
		if shared {
			return "sindexer", nil
		}
		return filepath.Abs(path)
	}
	path, err := os.Executable()
	if strings.Contains(filepath.ToSlash(path), "/go-build") {
		return "", errors.New("'go run' leaves no program to register; use 'go install ./cmd/sindexer' first")
	}
	return path, err
}

func isThisProgram(path string) bool {
	self, err := os.Executable()
	mine, mineErr := os.Stat(self)
	other, otherErr := os.Stat(path)
	return errors.Join(err, mineErr, otherErr) == nil && os.SameFile(mine, other)
}

func showSetup(p *page, reply setupReply) {
	for _, client := range reply.Clients {
		state := "-"
		if client.Registered {
			state = "registered"
		} else if client.Installed {
			state = "installed"
		}
		p.line(fmt.Sprintf("%-16s%-12s%s", client.Name, state, client.File))
	}
	for _, change := range reply.Changes {
		p.write(location, change.File)
		p.line("")
		for _, line := range change.Diff {
			p.line(line)
		}
	}
	p.line(reply.Message)
}
