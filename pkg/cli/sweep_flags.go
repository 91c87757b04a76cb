package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/runs/sweep"
)

type shardValue struct{ sweep.Shard }

func (s *shardValue) Type() string { return "shard" }

func (s *shardValue) Set(value string) (err error) {
	s.Shard, err = sweep.ParseShard(value)
	return err
}

// moment is a flag value: a time, given as a date or as an age.
type moment time.Time

func (m *moment) Type() string { return "time" }

func (m *moment) String() string {
	if time.Time(*m).IsZero() {
		return ""
	}
	return time.Time(*m).Format(time.RFC3339)
}

func (m *moment) Set(value string) error {
	parsed, err := parseMoment(value, time.Now())
	*m = moment(parsed)
	return err
}

func parseMoment(value string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if parsed, err := time.Parse(layout, value); err == nil {
			return parsed, nil
		}
	}
	if number, ok := strings.CutSuffix(value, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil && days > 0 {
			return now.UTC().AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(value); err == nil && age > 0 {
		return now.Add(-age), nil
	}
	return time.Time{}, errors.New("want an age such as 12h or 7d, a date such as 2026-03-01, or an RFC 3339 time")
}
