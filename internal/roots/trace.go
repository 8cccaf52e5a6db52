package roots

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"sindexer/storage"
)

// trace collects the phases of one attempt at an answer. It is nil unless there is a log.
type trace struct {
	last   time.Time
	phases []slog.Attr
}

func (r *Registry) newTrace() *trace {
	if r.Shared.Log == nil {
		return nil
	}
	return &trace{last: time.Now()}
}

// EndPhase notes for the log the time since the phase before. Its facts must hold no query and no text of a file.
func (v *View) EndPhase(name string, facts ...slog.Attr) {
	if t := v.trace; t != nil {
		now := time.Now()
		t.phases = append(t.phases, slog.GroupAttrs(name, append([]slog.Attr{slog.Duration("time", now.Sub(t.last))}, facts...)...))
		t.last = now
	}
}

// logAnswer leaves out an error's words, which may quote the query.
func (r *Registry) logAnswer(ctx context.Context, v *View, attempt int, err error) {
	if v.trace == nil {
		return
	}
	v.EndPhase("answer")
	stale := 0
	if v.Texts != nil {
		stale = len(v.Texts.Stale)
	}
	r.Shared.Log.LogAttrs(ctx, slog.LevelDebug, "answered", append([]slog.Attr{
		slog.String("index", v.Root.Root()), slog.String("store", v.Root.name), slog.String("home", r.Shared.Home),
		slog.Int("attempt", attempt), slog.Int("files_not_indexed_yet", v.Missing), slog.Int("files_changed_meanwhile", stale),
		slog.Bool("failed", err != nil), slog.Bool("damaged", errors.Is(err, storage.ErrDamaged)), slog.Duration("time", time.Since(v.began)),
	}, v.trace.phases...)...)
}
