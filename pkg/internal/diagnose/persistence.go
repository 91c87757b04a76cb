package diagnose

import "github.com/whyred/whyred/pkg/internal/observation"

// Persistence says whether trouble was still going on when its log failed or ended.
type Persistence int8

// The degrees of persistence.
const (
	// Once: it was logged, and the program carried on.
	Once Persistence = iota
	// Repeated: it was logged several times, and then stopped.
	Repeated
	// UntilFailure: it is a current state, is among the program's last lines, or kept recurring.
	UntilFailure
)

const (
	// repeats is how often a message must occur to count as recurring.
	repeats = 3
	// closingLines is how many routine lines a program may log while it shuts down.
	closingLines = 3
)

// persistence measures time by counting routine log lines. Plain output,
// such as a list of copied files, does not show that a program was healthy.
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
