package aider

import "skerry/core/adapter"

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(adapter.Host) []string { return []string{".aider.conf.yml"} }
