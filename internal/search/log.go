package search

import (
	"log/slog"

	"sindexer/internal/roots"
	"sindexer/internal/semantic"
)

// logVectors ends the phase that prepares a search's vectors. A failure is in the reply; its words may quote the query.
func logVectors(v *roots.View, b *semantic.Backend, s *meaning, err error) {
	switch {
	case s != nil:
		v.EndPhase("vectors", slog.Bool("used", true), slog.Bool("service", b.IsService),
			slog.Int("chunks", s.vectors.Covered), slog.Int("missing", s.vectors.Missing))
	case err != nil:
		v.EndPhase("vectors", slog.Bool("used", false), slog.String("why_not", "see the reply's warning"))
	case b == nil:
		v.EndPhase("vectors", slog.Bool("used", false), slog.String("why_not", "no model"))
	default:
		v.EndPhase("vectors", slog.Bool("used", false), slog.String("why_not", "none to compare"))
	}
}
