package sweep

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// Shard is one of Count disjoint shares of a sweep. The zero value is all of it.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N", where I counts from 0.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return Shard{}, errors.New("want I/N with I from 0 to N-1, such as 0/4")
	}
	return Shard{Index: index, Count: count}, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

func (s Shard) has(key string) bool {
	return s.Count <= 1 || xxhash.Sum64String(key)%uint64(s.Count) == uint64(s.Index) //nolint:gosec // neither is negative
}

// HasName reports whether a name, such as a pull request's, belongs to this shard.
func (s Shard) HasName(name string) bool { return s.has(name) }

// runKey is the same for a run and for its alias.
func runKey(run prow.Location) string { return path.Join(run.Bucket, run.JobName(), run.ID()) }

// pullKey is the same for all runs of one PR, whatever their job.
func pullKey(run prow.Location) string {
	if run.Pull() == 0 {
		return runKey(run)
	}
	return path.Dir(run.Siblings().Path)
}
