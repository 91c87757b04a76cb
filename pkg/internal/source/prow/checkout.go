package prow

import (
	"cmp"
	"slices"
	"strings"
)

// Checkout is what prowjob.json says about the clone that a job ran in.
type Checkout struct {
	// Page is the repository's web page, Branch the branch under test, and Alias the clone's directory below GOPATH/src.
	Page, Branch, Alias string
	// Command has the command and arguments of the job's container, if it has only one.
	Command []string
	// RanElsewhere is true when the job's working directory was another repository.
	RanElsewhere bool
}

// Checkout decodes the clone's details from prowjob.json. It does so on demand, since only a failed run needs them.
func (m Metadata) Checkout() Checkout {
	type refs struct {
		Org     string `json:"org"`
		Link    string `json:"repo_link"`
		Branch  string `json:"base_ref"`
		Alias   string `json:"path_alias"`
		WorkDir bool   `json:"workdir"`
	}
	var prowJob struct {
		Spec struct {
			Refs      refs   `json:"refs"`
			ExtraRefs []refs `json:"extra_refs"`
			Pod       struct {
				Containers []struct {
					Command []string `json:"command"`
					Args    []string `json:"args"`
				} `json:"containers"`
			} `json:"pod_spec"`
		} `json:"spec"`
	}
	_ = decodeLeniently(m.Files[ProwJobFile], &prowJob) // a broken file is among the gaps already
	own, others := prowJob.Spec.Refs, prowJob.Spec.ExtraRefs
	if own.Org == "" && len(others) > 0 {
		own, others = others[0], others[1:]
	}
	checkout := Checkout{
		Branch: cmp.Or(own.Branch, m.Base), Alias: own.Alias,
		RanElsewhere: !own.WorkDir && slices.ContainsFunc(others, func(r refs) bool { return r.WorkDir }),
	}
	if page := webLink(own.Link); strings.HasSuffix(page, "/"+m.Job.Org+"/"+m.Job.Repo) && !strings.ContainsAny(page, "?#") {
		checkout.Page = page
	}
	if containers := prowJob.Spec.Pod.Containers; len(containers) == 1 {
		checkout.Command = slices.Concat(containers[0].Command, containers[0].Args)
	}
	return checkout
}
