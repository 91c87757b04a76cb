// Package vocabulary holds what the diagnosis knows of Kubernetes, OpenShift and
// the wording of errors. The knowledge is in the YAML files beside this one,
// which explain each entry.
package vocabulary

import (
	"bytes"
	"embed"

	"gopkg.in/yaml.v3"
)

//go:embed *.yaml
var files embed.FS

func load[T any](name string) (value T) {
	data, err := files.ReadFile(name)
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		err = decoder.Decode(&value)
	}
	if err != nil {
		panic(name + ": " + err.Error()) // the file is part of the program
	}
	return value
}
