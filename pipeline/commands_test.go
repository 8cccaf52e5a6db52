package pipeline_test

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"sindexer/internal/grep"
	"sindexer/internal/relay"
	"sindexer/pipeline"
)

// serve returns an engine that answers commands, as a server's does. Its one verb lists the files that have a text.
func (f *fixture) serve(config pipeline.Config) *pipeline.Engine {
	engine := f.open(config)
	engine.AnswerCommands(func(ctx context.Context, folder string, call relay.Call) ([]byte, error) {
		results, err := engine.Search(ctx, folder, pipeline.Query{Text: string(call.Arguments), Mode: pipeline.ModeExact, Limit: 1000, MaxTokens: 1 << 20})
		return fmt.Append(nil, filesOf(results)), err
	})
	return engine
}

// expectFromCommands checks that whichever server answers finds a text in just some files, and that advice from a server
// or the store hides nothing from grep.
func (f *fixture) expectFromCommands(text string, want ...string) {
	f.t.Helper()
	ctx, config := context.Background(), pipeline.Config{Home: f.home}
	got, answered := relay.Run(ctx, &config, f.root, func() relay.Call { return relay.Call{Arguments: []byte(text)} })
	if answered && string(got) != fmt.Sprint(want) {
		f.t.Fatalf("a server found %q in %s, not in %q", text, got, want)
	}
	var found strings.Builder
	grep.Run(ctx, grep.Options{
		Patterns: []string{text}, Fixed: true, NoIgnore: true, Paths: []string{f.root}, Mode: grep.MatchingFiles, Output: &found, Errors: io.Discard,
		Advise: relay.Adviser(config).Advise,
	})
	for _, file := range want {
		if !slices.Contains(strings.Split(found.String(), "\n"), f.path(file)) {
			f.t.Fatalf("grep found %q in %q, and not in %s", text, &found, file)
		}
	}
}
