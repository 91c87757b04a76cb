package triage_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/whyred/whyred/pkg/triage"
)

// The target could as well be a link to a run, such as "gs://BUCKET/logs/JOB/BUILD".
func Example() {
	ctx := context.Background()
	analyzer, err := triage.New(ctx, triage.Options{History: 20})
	if err != nil {
		log.Fatal(err)
	}
	defer analyzer.Close()

	r, err := analyzer.Analyze(ctx, "../../fixtures/demo")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(r.Category, "in step", r.Job.FailedStep)
	for _, cause := range r.Causes() {
		fmt.Println(cause.Subject)
	}
	// Output:
	// admission-rejection in step deploy-operator
	// webhook/require-limits.policy.example.com
}

// Text in hand is given as Stdin.
func ExampleAnalyzer_Analyze() {
	ctx := context.Background()
	analyzer, err := triage.New(ctx, triage.Options{Stdin: strings.NewReader(`
NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE
dns       4.19.0    True        False         False      41m
ingress   4.19.0    False       True          True       12m
`)})
	if err != nil {
		log.Fatal(err)
	}
	defer analyzer.Close()

	for _, target := range []string{"-", "no-such-run"} {
		switch r, err := analyzer.Analyze(ctx, target); {
		case errors.Is(err, triage.ErrNotFound):
			fmt.Println(target, "is missing")
		case err != nil:
			log.Print(err)
		default:
			fmt.Println(r.Category, r.Causes()[0].Subject)
		}
	}
	// Output:
	// degraded-operators operator/ingress
	// no-such-run is missing
}
