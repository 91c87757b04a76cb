package prow

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"time"
)

// decodeLeniently reads a JSON object and skips any field of an unexpected
// type: these files have had many writers over the years.
func decodeLeniently(data []byte, into any) error {
	data = bytes.TrimSpace(data)
	switch {
	case len(data) == 0:
		return errors.New("it is empty")
	case data[0] != '{':
		return errors.New("it is not a JSON object")
	}
	var mismatch *json.UnmarshalTypeError
	if err := json.Unmarshal(data, into); err != nil && !errors.As(err, &mismatch) {
		return errors.New("it is cut short or is not valid JSON")
	}
	return nil
}

// scalar is a string, number or boolean as text. Anything else is empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '{', '[', 'n':
		*s = ""
	default:
		*s = scalar(data)
	}
	return nil
}

func (s scalar) int() int {
	number, err := strconv.Atoi(string(s))
	if err != nil {
		return 0
	}
	return max(number, 0)
}

// time parses Unix seconds or RFC 3339. It is zero for an implausible time.
func (s scalar) time() time.Time {
	moment, _ := time.Parse(time.RFC3339, string(s))
	if seconds, err := strconv.ParseFloat(string(s), 64); err == nil && seconds > 0 && seconds < math.MaxUint32 {
		moment = time.Unix(int64(seconds), 0)
	}
	if moment.Unix() <= 0 || moment.Unix() >= math.MaxUint32 {
		return time.Time{}
	}
	return moment.UTC()
}
