package prow

// ListsAllRuns is true when [RunsSince] ignores its span, because the id is a counter and tells no time.
func ListsAllRuns(id string) bool { return !isTimed(id) }
