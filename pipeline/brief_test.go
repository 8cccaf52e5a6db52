package pipeline_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"sindexer/internal/render"
	"sindexer/pipeline"
)

// Every call that takes a path is found by reflection, so that a new one cannot forget.
func TestNoCallEchoesALongInput(t *testing.T) {
	whole := newFixture(t, nil).open(pipeline.Config{})
	for _, path := range []string{strings.Repeat("x", 50_000), strings.Repeat("line\n", 20)} {
		for _, engine := range []reflect.Value{reflect.ValueOf(whole), reflect.ValueOf(whole.Within(nil))} {
			for about, method := range engine.Methods() {
				given := []any{
					t.Context(), path, text("a"), pipeline.SymbolQuery{Name: "a"}, pipeline.ReferenceQuery{Name: "a"},
					pipeline.ChunkQuery{ID: "a"}, pipeline.ExportOutput{Path: path, Format: "dir"},
				}
				var in []reflect.Value
				for wanted := range method.Type().Ins() {
					in = append(in, reflect.Zero(wanted))
					for _, value := range given {
						if reflect.TypeOf(value).AssignableTo(wanted) {
							in[len(in)-1] = reflect.ValueOf(value)
						}
					}
				}
				if len(in) == 0 {
					continue
				}
				for _, out := range method.Call(in) {
					if err, ok := out.Interface().(error); ok && (len(err.Error()) > 600 || strings.Contains(err.Error(), "\n")) {
						t.Errorf("%s gave %d bytes: %.100q", about.Name, len(err.Error()), err)
					}
				}
			}
		}
	}
}

func TestBriefKeepsEachJoinedError(t *testing.T) {
	err := render.Brief(errors.Join(errors.New("bad a\nb\nc; fix it"), pipeline.ErrClosed))
	if err.Error() != "bad a…c; fix it\nthe engine is closed" || !errors.Is(err, pipeline.ErrClosed) {
		t.Errorf("got %q", err)
	}
}
