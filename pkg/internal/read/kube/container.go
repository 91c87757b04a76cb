package kube

import (
	"strconv"
	"strings"
)

// Container is a container's status.
type Container struct {
	Name         string         `json:"name"`
	Image        string         `json:"image"`
	Ready        bool           `json:"ready"`
	RestartCount int            `json:"restartCount" yaml:"restartCount"`
	State        ContainerState `json:"state"`
	LastState    ContainerState `json:"lastState"    yaml:"lastState"`
}

// ContainerState has neither field set for a running container.
type ContainerState struct {
	Waiting    *Stopped `json:"waiting"`
	Terminated *Stopped `json:"terminated"`
}

// Stopped says why a container is not running.
type Stopped struct {
	Reason     string `json:"reason"`
	Message    string `json:"message"`
	ExitCode   int    `json:"exitCode"   yaml:"exitCode"`
	FinishedAt string `json:"finishedAt" yaml:"finishedAt"`
}

// failed checks the reason too: a table has no exit code, and OOMKilled may come with 0.
func (s *Stopped) failed() bool {
	return s.ExitCode != 0 || s.Reason != "" && s.Reason != "Completed"
}

// Enter puts a container into the state of that name, and returns where its details go.
func (c *ContainerState) Enter(name string) *Stopped {
	stopped := &Stopped{}
	switch {
	case c == nil:
	case strings.EqualFold(name, "waiting"):
		c.Waiting = stopped
	case strings.EqualFold(name, "terminated"):
		c.Terminated = stopped
	}
	return stopped
}

// Set takes one detail of a container's state, by its key in YAML or in describe output.
func (s *Stopped) Set(key, value string) {
	if s == nil {
		return
	}
	word, _, _ := strings.Cut(value, " ")
	switch strings.ToLower(key) {
	case "reason":
		s.Reason = word
	case "message":
		s.Message = value
	case "exitcode", "exit code":
		s.ExitCode, _ = strconv.Atoi(word)
	}
}
