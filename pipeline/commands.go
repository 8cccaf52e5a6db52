package pipeline

import "sindexer/internal/relay"

// AnswerCommands is for the servers of the sindexer command: it lets that command's verbs ask this engine about each
// root that it opens from now on. Only a process of the same program can ask.
func (e *Engine) AnswerCommands(run relay.Runner) { relay.Offer(e.registry, run) }
