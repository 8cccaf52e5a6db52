package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sindexer/internal/render"
	"sindexer/pipeline"
)

// effect is what a tool does to the indexes. No tool writes inside a repository.
type effect uint8

const (
	reads effect = iota // may bring an index up to date, which is a cache of the files
	writes
	builds // writes, and sends code to the outside services that are configured
	deletes
)

// plainText is a reply that is sent as it is, with no structured form.
type plainText string

// Text returns the reply itself.
func (t plainText) Text() string { return string(t) }

// tool is one MCP tool, which reads its arguments into an In and answers with an Out: a struct with Warnings,
// or [plainText].
type tool[In, Out any] struct {
	name, description string
	effect            effect
	// eager asks a client that loads schemas on demand to load this one at the start, or the agent reaches for grep.
	eager bool
	// compact is set for the tool as [Options.Compact] offers it: its reply is sent as the text of its Text method.
	compact bool
	// onlyReads, if set, picks out the calls that have no effect.
	onlyReads func(*In) bool
	// arguments binds the tool's arguments to the fields of an In. It is nil if there are none.
	arguments func(*In) []argument
	run       func(context.Context, call, *In) (Out, error)
}

// definition is a [tool] of any type.
type definition interface {
	toolName() string
	buildsIndex() bool
	asCompact() definition
	describe() *mcp.Tool
	answer(context.Context, call) (any, error)
}

// call is one use of a tool.
type call struct {
	engine    *pipeline.Engine
	arguments json.RawMessage
	// progressToken is nil unless the client asked for progress, which notify sends.
	progressToken any
	notify        func(context.Context, *mcp.ProgressNotificationParams) error
	// readOnly refuses every tool that does more than read.
	readOnly bool
	// compact is that of the tool, and workspace resolves the paths of such a call.
	compact   bool
	workspace workspace
}

func (t tool[In, Out]) toolName() string { return t.name }

func (t tool[In, Out]) buildsIndex() bool { return t.effect == builds }

func (t tool[In, Out]) asCompact() definition {
	t.compact = true
	return t
}

func (t tool[In, Out]) bind(in *In) []argument {
	if t.arguments == nil {
		return nil
	}
	if t.compact {
		return compacted(t.arguments(in))
	}
	return t.arguments(in)
}

func (t tool[In, Out]) describe() *mcp.Tool {
	described := &mcp.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: inputSchema(t.bind(new(In))),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, IdempotentHint: true, OpenWorldHint: new(t.effect == builds),
		},
	}
	if t.eager || t.compact && t.effect == reads {
		described.Meta = mcp.Meta{"anthropic/alwaysLoad": true}
	}
	if t.effect != reads {
		described.Annotations.DestructiveHint = new(t.effect == deletes)
	}
	if out := reflect.TypeFor[Out](); out.Kind() == reflect.Struct && !t.compact {
		described.OutputSchema = schemaOf(out)
	}
	return described
}

func (t tool[In, Out]) answer(ctx context.Context, c call) (any, error) {
	in := new(In)
	arguments := t.bind(in)
	warning, err := readArguments(c.arguments, arguments)
	if c.readOnly && t.effect != reads && (t.onlyReads == nil || !t.onlyReads(in)) {
		return nil, fmt.Errorf("%s needs a token marked write, and this one is read-only; "+
			"searching needs no such call, since it keeps the index current", t.name)
	}
	var reply Out
	var rootLine string
	if c.compact = t.compact; err == nil && t.compact {
		rootLine, err = c.locate(ctx, arguments)
	}
	if err == nil {
		reply, err = t.run(ctx, c, in)
	}
	switch err = render.Brief(err); {
	case err != nil && warning != "": // a misspelt name may be the cause
		err = fmt.Errorf("%w (%s)", err, warning)
	case err == nil && t.compact:
		if warning != "" {
			rootLine += "note: " + render.Harmless(warning) + "\n"
		}
		return plainText(rootLine + any(reply).(interface{ Text() string }).Text()), nil
	case warning != "":
		addWarning(&reply, warning)
	}
	return reply, err
}

var errInterrupted = errors.New("the call was cancelled, or the server was told to stop, before the work was done; " +
	"what is indexed so far is kept, so call again and keep the connection open until the reply comes")

// answer runs a tool, and turns a panic into an error.
func (s *server) answer(ctx context.Context, t definition, c call) (reply any, err error) {
	if s.unusable != nil {
		return nil, fmt.Errorf("sindexer cannot start: %w\nCorrect the server's environment in the MCP client's "+
			"configuration, then restart the server", render.Brief(s.unusable))
	}
	// Reading a mapped index that another program has cut short is a fault, which would otherwise be fatal.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Printf("panic in %s: %v\n%s", t.toolName(), cause, debug.Stack())
			err = render.Brief(fmt.Errorf("internal error: %v; if it happens again, call clear_index and report it as a bug", cause))
		}
	}()
	if reply, err = t.answer(ctx, c); err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	return reply, err
}
