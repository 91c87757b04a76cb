package report_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/whyred/whyred/pkg/report"
)

// A program that reads whyred.json, or the output of "whyred analyze --output json".
func Example() {
	const stored = `{
	  "version": 1,
	  "category": "degraded-operators",
	  "retest": "later",
	  "findings": [
	    {"role": "cause", "subject": "operator/ingress", "evidence": [{"path": "build-log.txt", "line": 212}]},
	    {"role": "consequence", "subject": "operator/console", "caused_by": "operator/ingress"}
	  ]
	}`
	var r report.Report
	if err := json.Unmarshal([]byte(stored), &r); err != nil {
		log.Fatal(err)
	}
	if r.Version != report.Version {
		log.Fatalf("cannot read version %d", r.Version)
	}
	for _, cause := range r.Causes() {
		fmt.Printf("%s at %s:%d\n", cause.Subject, cause.Evidence[0].Path, cause.Evidence[0].Line)
	}
	fmt.Println("retest now:", r.Retest == report.RetestYes)
	// Output:
	// operator/ingress at build-log.txt:212
	// retest now: false
}
