package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// blameWhatStands serves input with no outcome of its own, where the content decides.
func (d *diagnosis) blameWhatStands(suspects []*finding) {
	const fewObjects = 5
	objects := 0
	for _, file := range d.Files {
		objects += file.Objects
	}
	for _, f := range suspects {
		root := f.root()
		if slices.Contains(d.causes, root) || f.lead.Rule.Supporting && !f.keepsFailingProbes() || d.isRollingOut(root) || !slices.ContainsFunc(f.items, d.speaksForItself) {
			continue
		}
		// Among many objects some custom resource is always unready.
		routine := root.category == report.Unknown && objects > fewObjects
		minor := depth(root) == peripheralDepth || root.lead.Rule.Weak || root.lead.Source == observe.Log
		if routine || minor && d.causes != nil && !d.causes[0].hasRival(root) {
			continue
		}
		root.why = "It is still broken where the input ends, and nothing else there explains it."
		d.causes = append(d.causes, root)
	}
}

// keepsFailingProbes is true for an unready pod whose events show that it is not just starting.
func (f *finding) keepsFailingProbes() bool {
	const patience = 5
	return f.is("pod") && !isPlatform(f.namespace()) &&
		slices.ContainsFunc(f.items, func(it *item) bool { return it.Source > observe.Event }) &&
		slices.ContainsFunc(f.items, func(it *item) bool { return it.Source == observe.Event && it.Count >= patience })
}

// isRollingOut is true for a platform pod that waits for its place while its siblings serve.
func (d *diagnosis) isRollingOut(f *finding) bool {
	waits := f.lead.Values["value"] == "Unschedulable" || f.lead.Rule.Transient && f.kind() == causeKind && f.category == report.WorkloadFailure
	return f.is("pod") && waits && strings.HasPrefix(f.namespace(), "openshift-") && d.hasHealthyPod(f.name(), f.namespace())
}

// speaksForItself is true for trouble that needs no failure beside it to be believed.
func (d *diagnosis) speaksForItself(it *item) bool {
	switch {
	case it.Source != observe.Log:
		return true
	case d.listsAsWell(it.Values[observe.LoggingPod]):
		return false // the pods of any cluster log errors
	case it.Rule.Transient || it.Rule.Weak:
		return it.recurs() && it.Count >= 3 || it.file.closesWith(it.Last.Seq) && (it.Level.IsLoud() || it.Count >= 3)
	}
	return it.lasts(d) && (it.Level != logline.Debug || it.Count >= 3)
}

// listsAsWell is true when the state shows a pod of this name to be well.
func (d *diagnosis) listsAsWell(pod string) bool {
	return pod != "" && slices.ContainsFunc(d.Files, func(file File) bool {
		return slices.ContainsFunc(file.Healthy["pod/"+pod], func(seen observe.Sighting) bool { return seen.Source > observe.Event })
	})
}

// closesWith is true when a record is a file's last word: nothing follows it but a
// few lines, or a tool's trailer in which no program goes about its business.
func (f *File) closesWith(seq int) bool {
	const lastLines, trailerLines = 3, 25
	return f.End.Seq-seq <= lastLines || f.End.Seq-seq <= trailerLines && f.LastRoutine < seq
}
