package collect

import "github.com/whyred/whyred/pkg/internal/read/logline"

const (
	// searchedBytes is how much of a file is searched in full for lines that give a secret
	// away. After that only errors and a shell's traces are, which keeps a large log fast.
	searchedBytes = 2 << 20
	// searchedLineBytes is how much of one line is searched.
	searchedLineBytes = 2 << 10
)

// learnSecrets notes the values that a line shows to be secrets.
func (c *Collector) learnSecrets(body []byte, level logline.Level) {
	c.bytesSeen += len(body)
	if c.bytesSeen < searchedBytes || level >= logline.Error || len(body) > 0 && body[0] == '+' {
		c.File.Secrets.Learn(body[:min(len(body), searchedLineBytes)])
	}
}
