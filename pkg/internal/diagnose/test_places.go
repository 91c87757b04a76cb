package diagnose

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/observation"
)

// testPlaces holds, for each test's key, the packages in which a test of that name failed.
type testPlaces map[string][]observation.TestInfo

// number is the same for all records of one test, and differs for tests of that name in other packages.
func (p testPlaces) number(key string, test observation.TestInfo) int {
	at := slices.IndexFunc(p[key], test.SamePlace)
	if at < 0 {
		at = slices.IndexFunc(p[key], test.SameTest)
	}
	if at < 0 {
		p[key] = append(p[key], test)
		return len(p[key]) - 1
	}
	// Without this, a record that names no package would join all of them.
	known := &p[key][at]
	if known.SamePlace(test) {
		known.Runner = test.Runner
		known.Package, known.Suite = cmp.Or(known.Package, test.Package), cmp.Or(known.Suite, test.Suite)
	}
	return at
}

// FailedTest merges what the finding's files record about its test: a log may have the node id, and JUnit the package.
func (f *Finding) FailedTest() observation.TestInfo {
	info := f.TestInfo
	for _, it := range f.Items {
		if it.testKey == f.testKey {
			other := it.TestInfo
			info.Runner, info.NodeID = cmp.Or(info.Runner, other.Runner), cmp.Or(info.NodeID, other.NodeID)
			info.Suite, info.Dir = cmp.Or(info.Suite, other.Suite), cmp.Or(info.Dir, other.Dir)
			if len(other.Package) > len(info.Package) && other.SamePlace(info) {
				info.Package = other.Package
			}
		}
	}
	return info
}
