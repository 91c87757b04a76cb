package message

// testGrammars are those of test runners and assertion libraries.
func testGrammars() []Grammar {
	return []Grammar{}
}
