package testlog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// mavenState follows Surefire and Failsafe (TestSetStats, DefaultReporterFactory and ForkStarter in maven-surefire-common).
// A test's name is its method, as in their JUnit files.
type mavenState struct {
	// class is the one whose results are being printed.
	class string
	// list is the title of the closing list that is being printed.
	list string
}

var (
	mavenClass = search.MustCompile(`^Tests run: .* <<< \w+! -+ in (\S+)$`)
	// Over the versions a test was written as "method(Class)", "method" and "Class.method".
	mavenTest   = search.MustCompile(`^(\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$`)
	mavenJUnit4 = search.MustCompile(`^(.+)\(((?:\w+\.)+[A-Z][\w$]*)\)$`)
	mavenDotted = search.MustCompile(`^((?:[a-z]\w*\.)*[A-Z][\w$]*)(?:\.(.+))?$`)
	// mavenEntry matches "Class.method:12->helper:34 message" and "Subclass>Class.method » message".
	mavenEntry = search.MustCompile(`^((?:[a-z]\w*\.)*[A-Z][\w$]*)(?:>[\w$]+)?\.(\w+)(?:\(.*?\))?(?::\d+)?(?:->\S+)?(?: (?:» )?(.*))?$`)
	mavenEnd   = search.MustCompile(`^(?:\[(?:INFO|ERROR|WARNING)\]|(?:Error|Warning): (?: |$)|Running \S+$|Results ?:|Tests run: )`)
	// mavenCrashed is a class in the list of those whose JVM died.
	mavenCrashed = search.MustCompile(`^(?:\w+\.)*[A-Z][\w$]*$`)
)

func (t *Tracker) mavenLine(line *logline.Line, body []byte) bool {
	s := &t.maven
	last := body[len(body)-1]
	if last != '!' && last != ':' && s.list == "" && line.Level < logline.Error && !logline.HasPrefix(body, "Tests run: ") {
		return false
	}
	// GitHub Actions shows "[ERROR]" as "Error:".
	body = logline.TrimLeft(bytes.TrimPrefix(bytes.TrimPrefix(body, []byte("Error:")), []byte("Warning:")))
	switch {
	case logline.HasPrefix(body, "Tests run: "):
		*s = mavenState{}
		if parts := mavenClass.FindSubmatch(body); parts != nil {
			s.class = string(parts[1])
		}
	case last == '!':
		if parts := mavenTest.FindSubmatch(body); parts != nil {
			class, name := s.split(string(parts[1]))
			t.beginSection(t.listed(name, mavenInfo(class), body), mavenEnd)
			return true
		}
	case last == ':' && isMavenList(body):
		s.list = string(body)
	case s.list != "":
		return t.mavenListed(body)
	}
	return false
}

func isMavenList(title []byte) bool {
	switch string(title) {
	case "Failures:", "Errors:", "Failed tests:", "Tests in error:", "Flakes:", "Flaked tests:", "Crashed tests:":
		return true
	}
	return false
}

func mavenInfo(class string) observation.TestInfo {
	return observation.TestInfo{Runner: observation.Maven, Package: class}
}

// split returns a test's class and name. A failure outside any test is named after the class.
func (s *mavenState) split(test string) (class, name string) {
	if parts := mavenJUnit4.FindStringSubmatch(test); parts != nil {
		return parts[2], parts[1]
	}
	if parts := mavenDotted.FindStringSubmatch(test); parts != nil && strings.Contains(test, ".") {
		return parts[1], cmp.Or(parts[2], parts[1])
	}
	return s.class, test
}

func (t *Tracker) mavenListed(body []byte) bool {
	s := &t.maven
	text := string(body)
	entry := mavenEntry.FindStringSubmatch(text)
	switch {
	case s.list == "Crashed tests:" && mavenCrashed.MatchString(text):
		failed := t.listed(text, mavenInfo(text), body)
		if failed.output.IsEmpty() {
			failed.output.setMessage(t.collector.At.Line, s.list+" "+text)
		}
	case strings.HasPrefix(s.list, "Flake") && !strings.HasPrefix(text, "Run "):
		// Surefire 2 writes "Class.method(Class)".
		class, name := s.split(text)
		t.markNonBlocking(strings.TrimPrefix(name, class+"."), mavenInfo(class))
	case entry != nil && s.list != "Crashed tests:":
		t.mavenEntryLine(entry, body)
	default:
		// Further attempts and further lines of a message come between the entries.
		if t.section.test == nil && !strings.HasPrefix(text, "Run ") {
			s.list = ""
		}
		return false
	}
	return true
}

// mavenEntryLine takes a test from the closing list, unless its class's failures were printed in full. The list shortens names.
func (t *Tracker) mavenEntryLine(entry []string, marker []byte) {
	info := mavenInfo(entry[1])
	inFull := slices.IndexFunc(t.failures, func(f *failure) bool {
		return f.Info.Runner == observation.Maven && f.Info.SamePlace(info) && strings.Contains(f.marker, "Time elapsed")
	})
	if inFull >= 0 {
		t.beginSection(t.failures[inFull].test, mavenEnd)
		return
	}
	failed := t.listed(entry[2], info, marker)
	t.beginSection(failed, mavenEnd)
	if !failed.closed {
		failed.output.add(t.collector.At.Line, []byte(entry[3]), logline.Plain)
	}
}
