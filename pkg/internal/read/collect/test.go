package collect

import (
	"iter"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
)

// RecentLines yields the latest lines of one scope with their numbers, not yet redacted.
func (c *Collector) RecentLines(scope *Scope) iter.Seq2[int, logline.Line] {
	return func(yield func(int, logline.Line) bool) {
		for line := range c.recent.last(recentLines) {
			if line.scope == scope && !yield(line.at.Line, logline.Line{Body: line.body, Level: line.level, Format: line.format}) {
				return
			}
		}
	}
}

// redactInfo returns a copy that may leave the collector. A path or an id that is too long is dropped, since half of one is useless.
func redactInfo(raw *observation.TestInfo) observation.TestInfo {
	if raw == nil {
		return observation.TestInfo{}
	}
	info := *raw
	for _, field := range []*string{&info.Package, &info.Suite, &info.Dir, &info.NodeID} {
		if len(*field) > nameBytes {
			*field = ""
		} else if *field != "" {
			*field = redact.Text(*field)
		}
	}
	return info
}
