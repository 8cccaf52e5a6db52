package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"sindexer/internal/setup"
	"sindexer/pipeline"
)

type doctorReply struct {
	// OK is false if a check failed. Warnings do not count.
	OK     bool             `json:"ok"`
	Checks []pipeline.Check `json:"checks"`
}

func doctorVerb() *cobra.Command {
	return verb[doctorReply]{
		use:        "doctor",
		short:      "Check the cache, indexes, watching, model, services and clients, and say how to fix each fault",
		example:    "  sindexer doctor\n  EMBEDDING_URL=http://localhost:11434/v1 sindexer doctor",
		standalone: true,
		run: func(ctx context.Context, _ invocation) (doctorReply, error) {
			checks := append(checkEngine(ctx), checkClients()...)
			failed := slices.ContainsFunc(checks, func(c pipeline.Check) bool { return c.Verdict == pipeline.CheckFailed })
			return doctorReply{!failed, checks}, ctx.Err()
		},
		show: showDoctor,
		verdict: func(reply doctorReply) error {
			if reply.OK {
				return nil
			}
			return errors.New("a check failed; its fix is given above")
		},
	}.command().Command
}

// checkEngine goes on after a bad variable, which then has its default.
func checkEngine(ctx context.Context) []pipeline.Check {
	config, err := pipeline.ConfigFromEnv(os.Getenv)
	checks := []pipeline.Check{pipeline.NewCheck("environment", "every variable is understood", err, "correct the variables named")}
	engine, err := pipeline.Open(config)
	if err != nil {
		return append(checks, pipeline.NewCheck("cache", "", err, "set SINDEXER_HOME to a folder of your own"))
	}
	defer engine.Close()
	return append(checks, engine.Diagnose(ctx)...)
}

func checkClients() (checks []pipeline.Check) {
	clients, _ := setup.Clients() // without a home folder, none can be set up
	for _, client := range clients {
		for _, project := range []bool{false, true} {
			if found, err := client.Registration(project); err != nil {
				checks = append(checks, pipeline.NewCheck(client.Name, "", err, "correct the file"))
			} else if found.Found {
				checks = append(checks, checkRegistration(client, project, found))
			}
		}
	}
	if len(checks) == 0 {
		return []pipeline.Check{{
			Name: "clients", Verdict: pipeline.CheckWarning, Detail: "no client has sindexer registered",
			Fix: "run 'sindexer setup --all', or 'sindexer setup' to list them",
		}}
	}
	return checks
}

// checkRegistration looks at an entry, and never runs its command: a project's file may be anyone's.
func checkRegistration(client setup.Client, project bool, found setup.Registration) pipeline.Check {
	if found.Command == "" {
		return pipeline.NewCheck(client.Name, found.File+" has an entry that only the client can check", nil, "")
	}
	_, err := pipeline.ConfigFromEnv(found.Getenv(func(string) string { return "" })) // the shell has a check of its own
	if err != nil {
		return pipeline.NewCheck(client.Name, "", err, "correct the sindexer entry's env in "+found.File)
	}
	fix := "run 'sindexer setup " + client.Name + "'"
	if project {
		fix = "run 'sindexer setup " + client.Name + " --project'"
	}
	path, err := exec.LookPath(found.Command)
	if err != nil {
		return pipeline.NewCheck(client.Name, "", fmt.Errorf("%s: %w", found.File, err), fix)
	}
	check := pipeline.NewCheck(client.Name, found.File+" starts "+path, nil, "")
	if !isThisProgram(path) {
		check.Verdict, check.Detail, check.Fix = pipeline.CheckWarning, check.Detail+", which is not this program", fix
	} else if fault, byHand := found.Mismatch(setup.ReadShell(os.Getenv)); fault != "" {
		check.Verdict, check.Detail, check.Fix = pipeline.CheckWarning, "the server in "+found.File+" "+fault, fix
		if byHand {
			check.Fix = "set SINDEXER_HOME to the same folder in the entry's env and in the shell"
		}
	}
	return check
}

func showDoctor(p *page, reply doctorReply) {
	for _, check := range reply.Checks {
		tone := caution
		if check.Verdict == pipeline.CheckOK {
			tone = faint
		}
		p.write(tone, fmt.Sprintf("%-8s", check.Verdict))
		p.line(fmt.Sprintf("%-15s%s", check.Name, check.Detail))
		if check.Fix != "" {
			p.write(strong, fmt.Sprintf("%23s", "fix: "))
			p.line(check.Fix)
		}
	}
}
