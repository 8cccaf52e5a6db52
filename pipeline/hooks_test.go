package pipeline

import "time"

// SetScanTime lets a test reach the end of an exact or regex search's time without waiting for it.
func (e *Engine) SetScanTime(limit time.Duration) { e.registry.ScanTime = limit }
