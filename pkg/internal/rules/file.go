package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// FormatVersion is the version of the rule file format that this release reads.
const FormatVersion = 1

// List is a list of strings; a file may give a single one without the list.
type List []string

// UnmarshalYAML accepts both forms.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

type ruleFile struct {
	Version     int         `yaml:"version"`
	Rules       []yaml.Node `yaml:"rules"`
	KnownIssues []yaml.Node `yaml:"known_issues"`
	Owners      []yaml.Node `yaml:"owners"`
	Comment     yaml.Node   `yaml:"comment"`
	// Shared is a place for YAML anchors that several rules merge in.
	Shared yaml.Node `yaml:"shared"`
}

var flattenedFile = regexp.MustCompile(`(?:rules|known_issues|owners): +- +\w+:`)

func (l *loader) addFile(name string, data []byte, user bool) {
	if user {
		data = asTyped(data)
		if flattenedFile.Match(data) {
			l.fail(name, 1, "the file has lost its line breaks, and YAML needs them; paste it again")
			return
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for first := true; ; first = false {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && first:
			l.fail(name, 1, "the file is empty; it needs \"version: %d\" and \"rules:\"", FormatVersion)
		case errors.Is(err, io.EOF):
		case err != nil:
			l.failYAML(name, 1, err)
		default:
			if root := document.Content[0]; root.Tag != "!!null" {
				l.addDocument(name, root, user)
			}
			continue
		}
		return
	}
}

// asTyped undoes what pasting does to a file: colours, line prefixes, a
// Markdown fence and the text around it, and tabs for indentation.
func asTyped(data []byte) []byte {
	lines := bytes.Split(data, []byte("\n"))
	var cleaner logline.Cleaner
	for i, line := range lines {
		lines[i] = bytes.Clone(cleaner.Unwrap(line))
	}
	isFence := func(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("```")) }
	if open := slices.IndexFunc(lines, isFence); open >= 0 {
		clear(lines[:open+1])
		if end := slices.IndexFunc(lines, isFence); end >= 0 {
			lines = lines[:end]
		}
	}
	return bytes.Join(lines, []byte("\n"))
}

func (l *loader) addDocument(name string, root *yaml.Node, user bool) {
	var file ruleFile
	if root.Kind != yaml.MappingNode {
		l.fail(name, root.Line, "a rule file starts with \"version: %d\" and \"rules:\"", FormatVersion)
		return
	}
	decoded := l.decode(name, root, &file)
	l.addComment(name, &file.Comment)
	switch {
	case !decoded, l.settingsOnly:
	case file.Version == 0:
		l.fail(name, root.Line, "the file has no version; add \"version: %d\"", FormatVersion)
	case file.Version != FormatVersion:
		l.fail(name, lineOf(root, "version"), "format version %d is not one that this whyred reads (%d); upgrade whyred",
			file.Version, FormatVersion)
	default:
		for i := range file.Rules {
			l.addRule(name, &file.Rules[i], user)
		}
		for i := range file.KnownIssues {
			l.addKnownIssue(name, &file.KnownIssues[i])
		}
		for i := range file.Owners {
			l.addOwner(name, &file.Owners[i])
		}
	}
}

// addRule adds a rule. A user's rule with a known id changes only the fields that it gives.
func (l *loader) addRule(name string, node *yaml.Node, user bool) {
	rule := &Rule{}
	if !l.decodeEntry(name, node, rule, `a rule is a mapping that starts with "- id:"`) {
		return
	}
	before := len(l.mistakes)
	fail := l.failIn(name, node, "rule "+rule.ID)
	for _, source := range slices.Concat(rule.Match, rule.Unless, rule.State, rule.Drop) {
		if !l.withinBudget(source, "match", fail) {
			return
		}
	}
	jobs := l.compileCondition("jobs", rule.Jobs, fail)
	known := slices.IndexFunc(l.rules, func(r *Rule) bool { return r.ID == rule.ID })
	if known >= 0 && l.rules[known].File == name {
		l.fail(name, node.Line, "the id %q is already used on line %d", rule.ID, l.rules[known].Line)
		return
	}
	if known >= 0 && l.inRepository && !l.rules[known].BuiltIn() {
		l.fail(name, node.Line, "rule %s is set by whoever runs whyred, so a repository cannot change it", rule.ID)
		return
	}
	if known >= 0 {
		*rule = *l.rules[known]
		l.decode(name, node, rule)
		rule.overridden = true
	}
	rule.File, rule.Line = name, node.Line
	if user && known < 0 {
		rule.User = true
	}
	l.check(rule, node)
	if len(l.mistakes) > before || l.hasExpired(name, node.Line, "rule "+rule.ID, rule.Expires) {
		return
	}
	if user {
		l.written = append(l.written, writtenRule{name, node, jobs})
	}
	if known >= 0 {
		l.rules[known] = rule
	} else {
		l.rules = append(l.rules, rule)
	}
}

// hasExpired warns of an entry whose last day is past.
func (l *loader) hasExpired(name string, line int, entry, lastDay string) bool {
	last, err := time.Parse(time.DateOnly, lastDay)
	if err != nil || l.now.Before(last.AddDate(0, 0, 1)) {
		return false
	}
	l.warnings = append(l.warnings, fmt.Sprintf("%s:%d: %s expired on %s and is not applied", name, line, entry, lastDay))
	return true
}

// decodeEntry decodes one item of a list, and fails with the message shape if the item is not a mapping.
func (l *loader) decodeEntry(name string, node *yaml.Node, into any, shape string) bool {
	if node.Kind != yaml.MappingNode {
		l.fail(name, node.Line, "%s", shape)
		return false
	}
	// A file that is over its budget has failed already, and aliases can make each entry as large as the file.
	return l.patternCost <= maxPatternCost && l.decode(name, node, into)
}

func (l *loader) decode(name string, node *yaml.Node, into any) (ok bool) {
	// yaml.v3 panics on a merge beside a key that is a list.
	defer func() {
		if recover() != nil {
			l.fail(name, node.Line, "a key here is not a word")
		}
	}()
	before := len(l.mistakes)
	l.checkFields(name, node, reflect.TypeOf(into).Elem())
	if err := node.Decode(into); err != nil {
		l.failYAML(name, node.Line, err)
	}
	return len(l.mistakes) == before
}

// checkFields rejects unknown fields, which yaml.Node.Decode cannot.
func (l *loader) checkFields(name string, node *yaml.Node, of reflect.Type) {
	var fields []string
	for field := range of.Fields() {
		if tag := field.Tag.Get("yaml"); tag != "" && tag != "-" {
			fields = append(fields, tag)
		}
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		switch key := node.Content[i]; {
		case key.Value == "examples" && of == reflect.TypeFor[Rule]():
			l.checkFields(name, node.Content[i+1], reflect.TypeFor[Examples]())
		case key.Value != "<<" && !slices.Contains(fields, key.Value):
			l.fail(name, key.Line, "unknown field %q; the fields here are %s", key.Value, strings.Join(fields, ", "))
		}
	}
}

var yamlMistake = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?(.*)`)

func (l *loader) failYAML(name string, line int, err error) {
	messages := []string{err.Error()}
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeError.Errors
	}
	for _, message := range messages {
		parts := yamlMistake.FindStringSubmatch(message)
		if number, err := strconv.Atoi(parts[1]); err == nil {
			line = number
		}
		hint := `text with ": ", a backslash or a leading "{" goes between single quotes`
		if strings.HasSuffix(message, " into int") || strings.HasSuffix(message, " into bool") {
			hint = "a number, true or false goes here, without quotes"
		}
		l.fail(name, line, "%s (%s)", parts[2], hint)
	}
}

// lineOf returns the line of a mapping's key, or of the mapping if it has none.
func lineOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i].Line
		}
	}
	return mapping.Line
}
