package cli

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

func TestAPullThatTurnedGreenAndMergedBetweenTwoPasses(t *testing.T) {
	for idle, corrected := range map[time.Duration]bool{time.Minute: true, 2 * mergedLimit: false} {
		c := newProwCase(t)
		c.denied(citest.Job{Test: "e2e"}).Finish(false)
		c.whyred(0, "pr", "acme", "--comment")
		c.Start(citest.Job{Test: "e2e"}).Finish(true)
		c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: "eeee6666", Updated: time.Now().Add(-idle)})
		c.whyred(0, "pr", "acme", "--comment")
		assert.Equal(t, corrected, strings.Contains(c.comment(), "✅"))
	}
}

// failBucket answers with that status for the paths that hold the text.
func (c *prowCase) failBucket(text string, status int) {
	c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, text) {
			w.WriteHeader(status)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func TestAPassNamesTheBucketThatItCouldNotRead(t *testing.T) {
	const refused = "could not read 1 run in gs://acme-ci, as on acme/gears#2: the bucket refused access; pass --gcs-credentials"
	c := newProwCase(t)
	c.redPull("acme/gears", 2, 1)
	c.failBucket("/2/", http.StatusForbidden)
	_, stderr := c.whyred(1, "pr", "acme", "--comment")
	assert.Contains(t, stderr, refused)
	assert.Contains(t, stderr, "could read no red run at all")

	// Beside a run that can be read it is a warning, also in a pass with no news.
	c.redPull("acme/gears", 1, 1)
	for _, want := range []string{"1 created", "1 unchanged"} {
		_, stderr = c.whyred(0, "pr", "acme", "--comment")
		assert.Contains(t, stderr, want)
		assert.Contains(t, stderr, refused)
	}

	c.failBucket("", http.StatusForbidden)
	c.whyred(1, "pr", "acme", "--comment")

	// The storage client does not retry this status, which keeps the test quick.
	c.failBucket("/2/", http.StatusBadRequest)
	_, stderr = c.whyred(1, "pr", "acme", "--comment")
	assert.Contains(t, stderr, "as on acme/gears#2: the bucket answered 400 Bad Request; the next pass tries again")
}

func TestAPassNamesTheFlagOfAClosedS3Bucket(t *testing.T) {
	c := newS3Case(t)
	c.denied(citest.Job{Test: "e2e", Bucket: s3Bucket}).Finish(false)
	c.failBucket("", http.StatusForbidden)
	_, stderr := c.whyred(1, "pr", "acme", "--comment")
	assert.Contains(t, stderr, "in s3://acme-ci, as on acme/gears#7: the bucket refused access; pass --s3-credentials")
}

func TestAPassStartsALimitedNumberOfCommentsAndStillEdits(t *testing.T) {
	c := newOrgCase(t)
	_, stderr := c.whyred(0, "pr", "acme", "--comment", "--max-new-comments=2")
	assert.Contains(t, stderr, "left 1 new comment to later passes")
	commented := c.commented(githubtest.Login)
	assert.Len(t, commented, 2)

	c.GitHub.EditComment(c.GitHub.Comments(commented[0], githubtest.Login)[0].ID, "<!-- whyred -->\nold")
	_, stderr = c.whyred(0, "pr", "acme", "--comment", "--max-new-comments=0")
	assert.Contains(t, stderr, "0 created, 1 edited")

	c.whyred(0, "pr", "acme", "--comment", "--max-new-comments=2")
	assert.Equal(t, []int{1, 2, 3}, c.commented(githubtest.Login))
	assert.Equal(t, []int{100, 34, 1}, []int{shareOf(100, 0), shareOf(100, 3), shareOf(100, 200)})
}

func TestPassesThatStopHalfWayReachEveryPull(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pulls := make([]int, 200)
	for i := range pulls {
		pulls[i] = i
	}
	reached := map[int]bool{}
	for range 30 {
		order := inFairOrder(pulls, random.IntN)
		assert.Equal(t, pulls, slices.Sorted(slices.Values(order)))
		assert.Subset(t, order[:100], pulls[:50], "the newest are served in every pass")
		for _, pull := range order[:100] {
			reached[pull] = true
		}
	}
	assert.Len(t, reached, len(pulls))
}

func TestAPassAsksOnceForWhatItsRunsAndPullsShare(t *testing.T) {
	c := newProwCase(t)
	for number := 1; number <= 6; number++ {
		c.redPull("acme/gears", number, 1)
	}
	for _, test := range []string{"unit", "race", "arm"} {
		c.Start(citest.Job{Test: test}).Step("test", false, "pkg/gear/gear.go:3:2: undefined: tooth\n").Finish(false)
	}
	c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, Files: []string{"pkg/gear/gear.go"}})
	c.whyred(0, "pr", "acme", "--comment")
	asked := map[string]int{}
	for _, request := range c.GitHub.Requests() {
		asked[request]++
	}
	assert.Equal(t, []int{1, 1}, []int{asked["GET /contents/"], asked["GET /pulls/7/files"]})
	for request, times := range asked {
		// A new comment is followed by a listing, which finds a duplicate from another writer.
		if !strings.HasSuffix(request, "/comments") {
			assert.Equal(t, 1, times, request)
		}
	}
}
