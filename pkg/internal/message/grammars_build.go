package message

// buildGrammars are those of compilers, linters and verify steps.
func buildGrammars() []Grammar {
	return []Grammar{}
}
