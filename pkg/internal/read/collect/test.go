package collect

import (
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/redact"
)

// redactInfo returns a copy that may leave the collector. A path or an id that is too long is dropped, since half of one is useless.
func redactInfo(raw *observe.TestInfo) observe.TestInfo {
	if raw == nil {
		return observe.TestInfo{}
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
