package main

import (
	"bytes"
	"context"
	"errors"
	"os"

	"sindexer/internal/relay"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/pipeline"
)

// relayedVerbs are those that a running server may answer. The others are there to examine every file, or to change
// what is stored by the shell's own settings.
func relayedVerbs() map[string]func() verbCommand {
	return map[string]func() verbCommand{
		"search": searchVerb, "symbol": symbolVerb, "refs": refsVerb, "overview": overviewVerb, "chunk": chunkVerb,
		"changes": changesVerb, "status": statusVerb,
	}
}

// relaying says how a verb is passed to a server.
type relaying struct {
	// flags points to all that the verb's flags have set.
	flags any
	// staysHere, if set, reports whether they ask for more than the server's current index of PATH.
	staysHere    func() bool
	usesServices bool
}

// relayedRun is an invocation on its way to a server, and relayedOutcome what comes back.
type (
	relayedRun struct {
		Flags    []byte
		Operands []string
		File     string
		Display  display
	}
	relayedOutcome struct {
		Printed []byte
		Failure string
	}
)

// ask has a server run a verb, and prints its reply.
func (r relaying) ask(ctx context.Context, config *pipeline.Config, name string, in invocation) (answered bool, err error) {
	if r.flags == nil || r.staysHere != nil && r.staysHere() {
		return false, nil
	}
	data, answered := relay.Run(ctx, config, in.path, func() relay.Call {
		run := relayedRun{relay.Encode(r.flags), in.operands, in.file, in.display}
		return relay.Call{Verb: name, UsesServices: r.usesServices, Arguments: relay.Encode(run)}
	})
	var outcome relayedOutcome
	if !answered || relay.Decode(data, &outcome) != nil {
		return false, nil
	}
	if outcome.Failure != "" {
		return true, render.WholeError(outcome.Failure)
	}
	_, err = os.Stdout.Write(outcome.Printed)
	return true, err
}

// answerCommands has a server's engine run the verbs that commands pass to it.
func answerCommands(engine *pipeline.Engine) { engine.AnswerCommands(runnerOf(engine)) }

func runnerOf(engine *pipeline.Engine) relay.Runner {
	return func(ctx context.Context, folder string, call relay.Call) ([]byte, error) {
		verb := relayedVerbs()[call.Verb]()
		var run relayedRun
		if err := relay.Decode(call.Arguments, &run); err != nil {
			return nil, err
		}
		if err := relay.Decode(run.Flags, verb.flags); err != nil {
			return nil, err
		}
		var printed bytes.Buffer
		in := invocation{engine: engine, path: folder, operands: run.Operands, file: run.File, display: run.Display, bar: new(progressBar)}
		switch err := verb.answer(ctx, in, &printed); {
		case err == nil:
			return relay.Encode(relayedOutcome{Printed: printed.Bytes()}), nil
		case errors.Is(err, pipeline.ErrClosed), errors.Is(err, pipeline.ErrNotIndexed), roots.IsMendable(err):
			return nil, err
		default:
			return relay.Encode(relayedOutcome{Failure: briefly(failure{err})}), nil
		}
	}
}
