package diagnose

import "github.com/whyred/whyred/pkg/internal/observation"

// Persistence says whether trouble was still going on when its log failed or ended.
type Persistence int8

// The degrees of persistence.
const (
	// Once: it came up, and the program went on with its routine.
	Once Persistence = iota
	// Repeated: it came up several times, and then stopped.
	Repeated
	// UntilFailure: it is a present state, or among the program's last words, or it kept coming.
	UntilFailure
)

const (
	// repeats is how often a message must come to be more than a slip.
	repeats = 3
	// closingLines is how many routine lines a program may log while it shuts down.
	closingLines = 3
)

// persistence measures time in the lines that a logger wrote as routine. Plain
// output, such as a list of copied files, says nothing of how a program fared.
func (r *IndexedRun) persistence(it *Item) Persistence {
	end := it.File.End.Routine
	for _, ending := range r.endings[it.File] {
		// What is printed after a failure is a dump of the state that it left.
		if ending != it && !ending.Rule.Transient {
			end = min(end, ending.First.Routine)
			break
		}
	}
	silence, span := end-it.Last.Routine, it.Last.Routine-it.First.Routine
	switch {
	case it.Source != observation.Log, silence <= closingLines:
		return UntilFailure
	case it.Count < repeats:
		return Once
	case silence <= span/2:
		return UntilFailure
	}
	return Repeated
}
