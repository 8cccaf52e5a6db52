package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/internal/setup"
)

// setupReply is what setup did to a client's files, or without a client, the state of each.
type setupReply struct {
	Message string        `json:"message"`
	Changes []fileChange  `json:"changes"`
	Clients []clientState `json:"clients,omitempty"`
}

type fileChange struct {
	File string   `json:"file"`
	Diff []string `json:"diff"`
}

type clientState struct {
	Name       string `json:"name"`
	File       string `json:"file"`
	Registered bool   `json:"registered"`
}

func setupVerb() *cobra.Command {
	var request setup.Request
	var dryRun bool
	var client *setup.Client
	command := verb[setupReply]{
		use:   "setup [CLIENT]",
		short: "Register sindexer with claude-code, claude-desktop, codex, cursor, vscode or gemini",
		example: "  sindexer setup                  # list the clients\n  sindexer setup claude-code\n" +
			"  sindexer setup codex --project --note\n  sindexer setup cursor --remove --dry-run",
		standalone: true,
		run: func(context.Context, invocation) (setupReply, error) {
			if client == nil {
				return listClients(request.Project)
			}
			return setUp(*client, request, dryRun)
		},
		show: showSetup,
	}.command()
	command.Args = func(_ *cobra.Command, args []string) (err error) {
		client, err = chooseClient(args, request.Remove || request.Note)
		return err
	}
	command.ValidArgsFunction = completeClient
	flags := command.Flags()
	flags.BoolVar(&request.Project, "project", false, "change the working folder's configuration, not the user's")
	flags.BoolVar(&request.Note, "note", false, "also tell agents about sindexer in AGENTS.md, CLAUDE.md or GEMINI.md")
	flags.BoolVar(&request.Remove, "remove", false, "take out the entry and the note")
	flags.BoolVar(&dryRun, "dry-run", false, "show the change without making it")
	return command
}

func chooseClient(args []string, needed bool) (*setup.Client, error) {
	if len(args) == 0 && !needed {
		return nil, nil
	}
	if len(args) == 0 {
		return nil, errors.New("missing CLIENT")
	}
	clients, err := setup.Clients()
	if err != nil {
		return nil, asFailure(err)
	}
	client, err := setup.Find(clients, strings.Join(args, " "))
	return &client, err
}

func completeClient(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	clients, _ := setup.Clients() // without a home folder there is nothing to offer
	for _, client := range clients {
		names = append(names, client.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func listClients(project bool) (setupReply, error) {
	reply := setupReply{Message: "Run 'sindexer setup CLIENT' to register with one.", Changes: []fileChange{}}
	clients, err := setup.Clients()
	for _, client := range clients {
		if found, _ := client.Registration(project); found.File != "" { // doctor reports a faulty file
			reply.Clients = append(reply.Clients, clientState{client.Name, found.File, found.Found})
		}
	}
	return reply, err
}

func setUp(client setup.Client, request setup.Request, dryRun bool) (reply setupReply, err error) {
	if request.Command, err = ownCommand(request.Project); err != nil && !request.Remove {
		return reply, err
	}
	changes, err := client.Plan(request)
	if err != nil {
		return reply, err
	}
	reply.Changes = []fileChange{}
	for _, change := range changes {
		if !dryRun {
			if err := change.Apply(); err != nil {
				return reply, err
			}
		}
		reply.Changes = append(reply.Changes, fileChange{change.Path, change.Diff()})
	}
	switch {
	case len(changes) == 0 && request.Remove:
		reply.Message = "Nothing to remove from " + client.Title + "."
	case len(changes) == 0:
		reply.Message = client.Title + " is already set up."
	case dryRun:
		reply.Message = "Dry run: nothing was changed."
	case request.Remove:
		reply.Message = "Removed sindexer from " + client.Title + "."
	default:
		reply.Message = "Restart " + client.Title + " to use sindexer."
	}
	return reply, nil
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
