//go:build !amd64

package secret

func nextTrigger(text []byte, at int) int { return nextTriggerPortable(text, at) }
